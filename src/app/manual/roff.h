#pragma once

#include <string>
#include <string_view>

namespace gput::manual {

// Returns the text with roff's special characters escaped, so it can be pasted into a shell.
std::string literal(std::string_view text);

// Returns a paragraph as roff source of at most 80 columns, with `code` in bold.
std::string prose(std::string_view text);

std::string bold(std::string_view text);
std::string italic(std::string_view text);

}  // namespace gput::manual
