#pragma once

#include <string>
#include <string_view>

namespace gput::io {

// These throw Error for text that is not well formed.
std::u16string toUtf16(std::string_view text);
std::string toUtf8(std::u16string_view text);

}  // namespace gput::io
