#include "io/codec/utf16.h"

#include <array>
#include <bit>
#include <cstdint>

namespace gput::io {
namespace {

constexpr uint32_t kHighSurrogates = 0xd800;
constexpr uint32_t kLowSurrogates = 0xdc00;
constexpr uint32_t kFirstOfPairs = 0x10000;

// The first character that takes one, two, three and four bytes.
constexpr std::array<uint32_t, 4> kFirstOfLength{0, 0x80, 0x800, kFirstOfPairs};

bool isSurrogate(uint32_t code) { return (code & ~0x7ffU) == kHighSurrogates; }

uint32_t takeCharacter(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  bool isValid = length >= 2 && length <= 4 && length <= text.size();
  uint32_t code = lead & 0x7fU >> length;
  for (size_t i = 1; isValid && i < length; ++i) {
    isValid = (text[i] & 0xc0) == 0x80;
    code = code << 6 | (text[i] & 0x3f);
  }
  isValid = isValid && code >= kFirstOfLength[length - 1] && code <= 0x10ffff && !isSurrogate(code);
  text.remove_prefix(isValid ? length : 1);
  return isValid ? code : lead;
}

}  // namespace

std::u16string toUtf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const uint32_t code = takeCharacter(text);
    const bool isPair = code >= kFirstOfPairs;
    if (isPair) units += static_cast<char16_t>(kHighSurrogates + ((code - kFirstOfPairs) >> 10));
    units += static_cast<char16_t>(isPair ? kLowSurrogates + (code & 0x3ff) : code);
  }
  return units;
}

std::string toUtf8(std::u16string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    uint32_t code = text[i];
    if ((code & ~0x3ffU) == kHighSurrogates && i + 1 < text.size() &&
        (text[i + 1] & ~0x3ffU) == kLowSurrogates) {
      code = kFirstOfPairs + ((code & 0x3ff) << 10) + (text[++i] & 0x3ff);
    }
    if (isSurrogate(code)) code = 0xfffd;
    size_t more = 3;
    while (code < kFirstOfLength[more]) --more;
    bytes += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> 6 * more);
    while (more > 0) bytes += static_cast<char>(0x80 | (code >> 6 * --more & 0x3f));
  }
  return bytes;
}

}  // namespace gput::io
