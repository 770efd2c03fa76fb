#include "io/codec/byte_order.h"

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

void swapByteOrder(Bytes samples, int64_t sampleSize) {
  if (sampleSize == 2) swapEach<uint16_t>(samples, [](auto w) { return __builtin_bswap16(w); });
  if (sampleSize == 4) swapEach<uint32_t>(samples, [](auto w) { return __builtin_bswap32(w); });
  if (sampleSize == 8) swapEach<uint64_t>(samples, [](auto w) { return __builtin_bswap64(w); });
}

}  // namespace gput::io
