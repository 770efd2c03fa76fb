#pragma once

#include <string>
#include <string_view>

namespace gput::io {

// A byte that is no part of a UTF-8 character is taken for Latin-1, as older programs wrote.
std::u16string toUtf16(std::string_view text);

// Half of a surrogate pair becomes U+FFFD.
std::string toUtf8(std::u16string_view text);

}  // namespace gput::io
