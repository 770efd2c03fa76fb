#include "io/codec/byte_order.h"

#include <algorithm>
#include <cstring>

namespace gput::io {
namespace {

template <class Word, class Swap>
void swapEach(Bytes samples, Swap swap) {
  for (size_t i = 0; i < samples.size() / sizeof(Word); ++i) {
    Word word;
    std::memcpy(&word, &samples[i * sizeof word], sizeof word);
    word = swap(word);
    std::memcpy(&samples[i * sizeof word], &word, sizeof word);
  }
}

}  // namespace

std::string wordOf(uint64_t value, int64_t bytes, std::endian byteOrder) {
  std::string word;
  for (int64_t i = 0; i < bytes; ++i) word += static_cast<char>(value >> 8 * i);
  if (byteOrder == std::endian::big) std::ranges::reverse(word);
  return word;
}

uint64_t numberOfWord(std::string_view word, std::endian byteOrder) {
  uint64_t value = 0;
  for (size_t i = 0; i < word.size(); ++i) {
    const size_t at = byteOrder == std::endian::big ? i : word.size() - 1 - i;
    value = value << 8 | static_cast<uint8_t>(word[at]);
  }
  return value;
}

void swapByteOrder(Bytes samples, int64_t sampleSize) {
  if (sampleSize == 2) swapEach<uint16_t>(samples, [](auto w) { return __builtin_bswap16(w); });
  if (sampleSize == 4) swapEach<uint32_t>(samples, [](auto w) { return __builtin_bswap32(w); });
  if (sampleSize == 8) swapEach<uint64_t>(samples, [](auto w) { return __builtin_bswap64(w); });
}

}  // namespace gput::io
