#include "io/codec/encoders.h"

#include <algorithm>

#include "io/codec/byte_order.h"

namespace gput::io {
namespace {

class RawEncoder : public Encoder {
 public:
  explicit RawEncoder(OutputFile& output) : output_(output) {}
  void write(ConstBytes bytes) override { output_.write(bytes); }

 private:
  OutputFile& output_;
};

class SwappingEncoder : public Encoder {
 public:
  SwappingEncoder(std::unique_ptr<Encoder> next, int64_t sampleSize)
      : next_(std::move(next)), sampleSize_(sampleSize) {}

  void write(ConstBytes samples) override {
    constexpr size_t kPiece = size_t{512} << 10;
    while (!samples.empty()) {
      const Bytes piece = swapped_.reserve(std::min(samples.size(), kPiece));
      std::copy_n(samples.begin(), piece.size(), piece.begin());
      swapByteOrder(piece, sampleSize_);
      next_->write(piece);
      samples = samples.subspan(piece.size());
    }
  }

  void finish() override { next_->finish(); }

 private:
  std::unique_ptr<Encoder> next_;
  int64_t sampleSize_;
  Scratch swapped_;
};

std::unique_ptr<Encoder> encodeBytes(OutputFile& output, const Compression& compression) {
  switch (compression.encoding) {
    case Encoding::Gzip: return encodeGzip(output, compression.level);
    case Encoding::Bzip2: return encodeBzip2(output, compression.level);
    case Encoding::Hex: return encodeHex(output);
    default: return std::make_unique<RawEncoder>(output);
  }
}

}  // namespace

std::unique_ptr<Encoder> openEncoder(OutputFile& output, const Header& header,
                                     const WriteOptions& options, ConstBytes prefix) {
  if (options.compression.encoding == Encoding::Ascii) {
    return encodeAscii(output, header,
                       options.policies.keepsTextExact ? TextStyle::Exact : TextStyle::Rounded);
  }
  std::unique_ptr<Encoder> encoder = encodeBytes(output, options.compression);
  if (!prefix.empty()) encoder->write(prefix);
  return inByteOrder(options.byteOrder, header.type, std::move(encoder));
}

std::unique_ptr<Encoder> inByteOrder(std::endian order, SampleType type,
                                     std::unique_ptr<Encoder> encoder) {
  if (order == std::endian::native || sizeOf(type) == 1) return encoder;
  return std::make_unique<SwappingEncoder>(std::move(encoder), sizeOf(type));
}

}  // namespace gput::io
