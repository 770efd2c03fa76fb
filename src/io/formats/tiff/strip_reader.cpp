#include "io/formats/tiff/strip_reader.h"

#include <algorithm>
#include <bit>

#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"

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

// Predictor 2 stores each sample minus the one to its left. A pixel has `samples` of them.
void undoHorizontalPredictor(Bytes row, size_t sampleBytes, size_t samples) {
  switch (sampleBytes) {
    case 1: return accumulateRow<uint8_t>(row, samples);
    case 2: return accumulateRow<uint16_t>(row, samples);
    case 4: return accumulateRow<uint32_t>(row, samples);
    default: return accumulateRow<uint64_t>(row, samples);
  }
}

// Predictor 3 stores the highest bytes of all the samples of a row, then the next highest, and so
// on, each minus the byte to its left. The result is in the host's byte order.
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

}  // namespace

bool StripReader::begin(TiffFile& file, const Page& page, uint32_t number, int64_t pixels,
                        int64_t rows) {
  const auto compression = file.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (std::exchange(compression_, compression) != compression) codec_ = makeStripCodec(compression);
  if (!codec_) return false;
  format_ = page.format;
  isSwapped_ = page.isSwapped;
  predictor_ = compression == COMPRESSION_PACKBITS
                   ? PREDICTOR_NONE
                   : file.field<uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE);
  const bool isPredictable =
      predictor_ == PREDICTOR_HORIZONTAL ||
      (predictor_ == PREDICTOR_FLOATINGPOINT && format_.sampleFormat == SAMPLEFORMAT_IEEEFP);
  if (predictor_ != PREDICTOR_NONE &&
      !(isPredictable && format_.bits >= 8 && std::has_single_bit(format_.bits))) {
    throw Error("predictor {} is not supported for these {}-bit samples", predictor_, format_.bits);
  }
  rowBytes_ = format_.bytesInRow(pixels);
  unread_ = rows * rowBytes_;
  const int64_t fullRows = page.tileWidth > 0 ? rows : file.field<uint32_t>(TIFFTAG_ROWSPERSTRIP);
  allowedSurplus_ = std::max<int64_t>(0, fullRows - rows) * rowBytes_;

  // The file may have changed since it was listed.
  const uint64_t offset = TIFFGetStrileOffset(file.handle(), number);
  const uint64_t count = TIFFGetStrileByteCount(file.handle(), number);
  const auto size = static_cast<uint64_t>(file.bytes().size);
  file.checkDecoding(offset <= size && count <= size - offset);
  const Bytes compressed = compressed_.reserve(count);
  file.bytes().file->read(static_cast<int64_t>(offset), compressed);
  if (file.field<uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB) {
    TIFFReverseBits(cPointer(compressed), std::ssize(compressed));
  }
  return codec_->begin(compressed);
}

void StripReader::read(Bytes stored) {
  if (codec_->read(stored) < stored.size()) throw DamagedData("it holds too few pixels");
  if ((unread_ -= stored.size()) == 0) verifyEnd();
  const size_t sampleBytes = format_.bits / 8;
  if (isSwapped_ && format_.bits % 8 == 0 && predictor_ != PREDICTOR_FLOATINGPOINT) {
    swapByteOrder(stored, format_.bits / 8);
  }
  for (size_t at = 0; predictor_ != PREDICTOR_NONE && at < stored.size(); at += rowBytes_) {
    const Bytes row = stored.subspan(at, rowBytes_);
    if (predictor_ == PREDICTOR_HORIZONTAL) {
      undoHorizontalPredictor(row, sampleBytes, format_.samplesInRow(1));
    } else {
      undoFloatPredictor(row, sampleBytes, format_.samplesInRow(1), scratch_);
    }
  }
}

void StripReader::verifyEnd() {
  constexpr size_t kPiece = 4096;
  const Bytes discarded = scratch_.reserve(kPiece);
  uint64_t surplus = 0;
  for (size_t count = kPiece; count == kPiece; surplus += count) count = codec_->read(discarded);
  if (surplus != 0 && surplus != allowedSurplus_ && surplus != codec_->paddingBytes()) {
    throw DamagedData("it holds too many pixels");
  }
}

}  // namespace gput::io
