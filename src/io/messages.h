#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "array/header.h"
#include "base/error.h"
#include "base/text.h"

namespace gput::io {

// Throws Error with the text "cannot ACTION: " and the meaning of errno.
[[noreturn]] void throwSystemError(std::string_view action);

// Prints each warning after the file's name.
void printWarnings(std::string_view name, const Words& warnings);

// Returns text from a file in quotes, shortened and safe to show on a terminal.
std::string excerpt(std::string_view text);

// Returns "1 byte", "2 bytes" and so on.
std::string counted(int64_t count, std::string_view noun);

// For a format without key/values: returns a note if the array has diffusion gradients or segment
// names, without which its samples lose their meaning. Other lost keys get no note.
Words noteLosses(std::string_view format, const Header& header, bool holdsNames = false);

}  // namespace gput::io
