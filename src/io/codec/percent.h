#pragma once

#include <string>
#include <string_view>

namespace gput::io {

// Percent-encoding, which fits any bytes into one line of ASCII. Text stays legible, so that `head`
// shows what a file gives away. The letters of `special` are encoded too.
std::string percentEncoded(std::string_view bytes, std::string_view special = {});
std::string percentDecoded(std::string_view text);

}  // namespace gput::io
