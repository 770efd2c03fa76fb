#include "io/formats/png/png_rows.h"

#include <isa-l/crc.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "base/lazy_library.h"
#include "io/codec/decoders.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// The contents of the IDAT chunks, joined: ISA-L is slow on input that comes in small pieces.
class ImageData : public BufferedSource {
 public:
  ImageData(BufferedSource& input, ConstBytes chunkHeader) : input_(input) { begin(chunkHeader); }

  void verifyToEnd() {
    for (;; nextChunk()) {
      Scratch discarded;
      while (unread_ > 0) readContents(discarded.reserve(std::min(unread_, kCapacity)));
      if (type_ == "IEND") return verifyChecksum();
    }
  }

 private:
  size_t fetch(Bytes bytes) override {
    size_t filled = 0;
    while (filled < bytes.size() && type_ == "IDAT") {
      const size_t count = std::min(bytes.size() - filled, unread_);
      readContents(bytes.subspan(filled, count));
      filled += count;
      if (unread_ == 0) nextChunk();
    }
    return filled;
  }

  void begin(ConstBytes chunkHeader) {
    unread_ = png_get_uint_32(cPointer(chunkHeader));
    type_ = textOf(chunkHeader.last(4));
    lazy::isal.load();
    checksum_ = crc32_gzip_refl(0, cPointer(chunkHeader.last(4)), 4);
  }

  void readContents(Bytes bytes) {
    readPngBytes(input_, bytes);
    checksum_ = crc32_gzip_refl(checksum_, cPointer(bytes), bytes.size());
    unread_ -= bytes.size();
  }

  void verifyChecksum() {
    std::array<std::byte, 4> stored{};
    readPngBytes(input_, stored);
    if (png_get_uint_32(cPointer(stored)) != checksum_) {
      throw Error("the PNG is damaged: CRC error in chunk {}", excerpt(type_));
    }
  }

  void nextChunk() {
    verifyChecksum();
    std::array<std::byte, kChunkHeaderBytes> chunkHeader{};
    readPngBytes(input_, chunkHeader);
    begin(chunkHeader);
  }

  BufferedSource& input_;
  std::string type_;
  size_t unread_ = 0;
  uint32_t checksum_ = 0;
};

class PlainRows : public PngRows {
 public:
  PlainRows(BufferedSource& input, ConstBytes chunkHeader, const PngLayout& layout)
      : data_(input, chunkHeader),
        inflated_(decodeZlib(data_)),
        layout_(layout),
        rowsLeft_(layout.rowCount) {}

  ConstBytes next() override {
    if (batch_.empty()) inflateBatch();
    std::swap(row_, above_);
    const Bytes row = std::span(row_).first(layout_.rowBytes);
    unfilterRow(batch_.first(layout_.rowBytes + 1), above_, row, layout_.pixelBytes);
    batch_ = batch_.subspan(layout_.rowBytes + 1);
    return row;
  }

  void finish() override {
    inflated_->skip(std::numeric_limits<int64_t>::max());
    data_.verifyToEnd();
  }

 private:
  // Many rows at once, since each call of ISA-L copies its 32 KB of history.
  void inflateBatch() {
    constexpr size_t kBatchBytes = size_t{512} << 10;
    const size_t stride = layout_.rowBytes + 1;
    const size_t rows = std::clamp<size_t>(kBatchBytes / stride, 1, rowsLeft_);
    batch_ = buffer_.reserve(rows * stride + kRowSlack).first(rows * stride);
    if (inflated_->read(batch_) < batch_.size()) {
      throw Error("the PNG is damaged: its data ends before the last row");
    }
    rowsLeft_ -= rows;
    row_.resize(layout_.rowBytes + kRowSlack);
    above_.resize(row_.size());
  }

  ImageData data_;
  std::unique_ptr<ByteSource> inflated_;
  PngLayout layout_;
  size_t rowsLeft_;
  Scratch buffer_;
  Bytes batch_;
  std::vector<std::byte> row_;
  std::vector<std::byte> above_;
};

}  // namespace

void readPngBytes(ByteSource& input, Bytes bytes) {
  if (input.read(bytes) < bytes.size()) throw Error("the PNG is cut short; the file is truncated");
}

std::unique_ptr<PngRows> decodePlainRows(BufferedSource& input, ConstBytes chunkHeader,
                                         const PngLayout& layout) {
  return std::make_unique<PlainRows>(input, chunkHeader, layout);
}

}  // namespace gput::io
