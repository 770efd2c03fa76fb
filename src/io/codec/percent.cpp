#include "io/codec/percent.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>

#include "base/words.h"

namespace gput::io {

std::string percentEncoded(std::string_view bytes, std::string_view special) {
  std::string text;
  for (const char& byte : bytes) {
    const bool isPlain = byte > ' ' && byte <= '~' && byte != '%' && byte != '\\';
    if ((isPlain || (byte == ' ' && &byte != &bytes.back())) && special.find(byte) == kNowhere) {
      text += byte;
    } else {
      fmt::format_to(std::back_inserter(text), "%{:02X}", static_cast<uint8_t>(byte));
    }
  }
  return text;
}

std::string percentDecoded(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<uint8_t>(text[at]);
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16);
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace gput::io
