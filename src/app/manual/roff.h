#pragma once

#include <string>
#include <string_view>

namespace gput::manual {

// Text that prints as it is written, so that it can be pasted into a shell.
std::string literal(std::string_view text);

// Prose as short source lines, with `code` in bold.
std::string prose(std::string_view text);

std::string bold(std::string_view text);
std::string italic(std::string_view text);

}  // namespace gput::manual
