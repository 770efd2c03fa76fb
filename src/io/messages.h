#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace gput::io {

// Throws "cannot ACTION: " and the meaning of errno.
[[noreturn]] void throwSystemError(std::string_view action);

// Each after the name of the file.
void printWarnings(std::string_view name, const Words& warnings);

// Text from a file, in quotes, cut short and safe to show on a terminal.
std::string excerpt(std::string_view text);

// "1 byte", "2 bytes".
std::string counted(int64_t count, std::string_view noun);

}  // namespace gput::io
