#include "io/formats/tiff/predictor.h"

#include <algorithm>
#include <bit>

namespace gput::io {
namespace {

template <class Word>
void accumulateRow(Bytes row, size_t samples) {
  const size_t stride = samples * sizeof(Word);
  for (size_t first = 0; first < stride; first += sizeof(Word)) {
    Word sum = 0;
    for (size_t at = first; at < row.size(); at += stride) {
      sum += loadAs<Word>(row.subspan(at));
      std::memcpy(&row[at], &sum, sizeof sum);
    }
  }
}

}  // namespace

void undoHorizontalPredictor(Bytes row, size_t sampleBytes, size_t samples) {
  switch (sampleBytes) {
    case 1: return accumulateRow<uint8_t>(row, samples);
    case 2: return accumulateRow<uint16_t>(row, samples);
    case 4: return accumulateRow<uint32_t>(row, samples);
    default: return accumulateRow<uint64_t>(row, samples);
  }
}

void undoFloatPredictor(Bytes row, size_t sampleBytes, size_t samples, Scratch& scratch) {
  accumulateRow<uint8_t>(row, samples);
  const Bytes planes = scratch.reserve(row.size());
  std::ranges::copy(row, planes.begin());
  const size_t count = row.size() / sampleBytes;
  for (size_t plane = 0; plane < sampleBytes; ++plane) {
    const size_t byte = std::endian::native == std::endian::big ? plane : sampleBytes - 1 - plane;
    for (size_t i = 0; i < count; ++i) row[i * sampleBytes + byte] = planes[plane * count + i];
  }
}

}  // namespace gput::io
