#include "io/data_stream.h"

#include <algorithm>
#include <limits>

#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// A bzip2 block of at least 20 bytes gives at most 46 MB.
constexpr int64_t kMaxBzip2Ratio = 2'300'000;

// Uncompressed data may come from a device or pipe that never ends.
constexpr int64_t kMostSurplusCounted = 1 << 20;

std::unique_ptr<ByteSource> openDecoder(InputFile& file, Encoding encoding, SampleType type) {
  switch (encoding) {
    case Encoding::Gzip: return decodeGzip(file);
    // ITK takes either wrapper.
    case Encoding::Zlib: return startsLikeGzip(file) ? decodeGzip(file) : decodeZlib(file);
    case Encoding::Bzip2: return decodeBzip2(file);
    case Encoding::Ascii: return decodeAscii(file, type);
    case Encoding::Hex: return decodeHex(file);
    case Encoding::Raw: break;
  }
  return nullptr;
}

int64_t leastFileSize(const DataStream::Layout& layout) {
  switch (layout.encoding) {
    case Encoding::Zlib:
    case Encoding::Gzip: return layout.byteCount / kMaxDeflateRatio;
    case Encoding::Bzip2: return layout.byteCount / kMaxBzip2Ratio;
    case Encoding::Ascii: return layout.byteCount / sizeOf(layout.widening.type);
    case Encoding::Hex:
    case Encoding::Raw: break;
  }
  return layout.byteCount;
}

void skipBytes(ByteSource& source, int64_t count) {
  if (source.skip(count) < count) throw Error("the data ends within the byte skip of {}", count);
}

}  // namespace

DataStream::DataStream(std::shared_ptr<InputFile> file, Layout layout, std::string name)
    : file_(std::move(file)), layout_(std::move(layout)), name_(std::move(name)) {
  skipLines();
  if (layout_.byteSkip != kSkipToTail) {
    if (!skipsDecodedBytes()) skipBytes(*file_, layout_.byteSkip);
  } else if (isRawInRegularFile()) {
    skipBytes(*file_, std::max<int64_t>(0, file_->remaining().value_or(0) - layout_.byteCount));
  } else if (layout_.encoding != Encoding::Raw && !isCompressed()) {
    throw Error("\"byte skip: -1\" cannot be used with {} data", encodingName(layout_.encoding));
  }
  checkFileSize();
}

std::shared_ptr<MappedFile> DataStream::map() const {
  return isRawInRegularFile() && !needsSwap() && !layout_.widening.apply ? file_->mapRest()
                                                                         : nullptr;
}

void DataStream::read(Bytes samples) {
  const Widening& widening = layout_.widening;
  if (!widening.apply) return readStored(samples);
  constexpr size_t kPiece = size_t{256} << 10;
  while (!samples.empty()) {
    const Bytes piece = samples.first(std::min(samples.size(), kPiece));
    const Bytes stored =
        stored_.reserve(widening.storedBytes(std::ssize(piece) / sizeOf(widening.type)));
    readStored(stored);
    widening.apply(stored, piece);
    samples = samples.subspan(piece.size());
  }
}

void DataStream::readStored(Bytes stored) {
  // In steps, so that the message for a truncated stream can tell how far it got.
  for (Bytes bytes = stored; !bytes.empty();) {
    size_t count = 0;
    try {
      count = source().readSome(bytes);
    } catch (const CutShort&) {
      throw Error("{}; the file is truncated", shortfall(bytesRead_));
    }
    if (count == 0) throw Error("{}", shortfall(bytesRead_));
    bytesRead_ += static_cast<int64_t>(count);
    bytes = bytes.subspan(count);
  }
  if (needsSwap()) swapByteOrder(stored, layout_.widening.storedBytes(1));
}

void DataStream::finish() {
  if (isRawInRegularFile()) return warnOfKnownSurplus();
  const int64_t most = isCompressed() ? std::numeric_limits<int64_t>::max() : kMostSurplusCounted;
  const int64_t surplus = source().skip(most);
  warnOfSurplus(surplus, surplus < most);
}

void DataStream::warnOfKnownSurplus() {
  if (isRawInRegularFile()) warnOfSurplus(file_->remaining().value_or(0) - unreadBytes(), true);
}

bool DataStream::isCompressed() const {
  return skipsDecodedBytes() || layout_.encoding == Encoding::Zlib;
}

bool DataStream::skipsDecodedBytes() const {
  return layout_.encoding == Encoding::Gzip || layout_.encoding == Encoding::Bzip2;
}

bool DataStream::isRawInRegularFile() const {
  return layout_.encoding == Encoding::Raw && file_->remaining();
}

bool DataStream::needsSwap() const {
  return layout_.byteOrder != std::endian::native && layout_.widening.storedBits > 8 &&
         layout_.encoding != Encoding::Ascii;
}

void DataStream::skipLines() {
  for (int64_t skipped = 0; skipped < layout_.lineSkip;) {
    const std::string_view text = file_->peekText();
    if (text.empty()) throw Error("the data ends within the line skip of {}", layout_.lineSkip);
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    if (text[length - 1] == '\n') ++skipped;
    file_->consume(length);
  }
}

void DataStream::checkFileSize() {
  const std::optional<int64_t> size = file_->remaining();
  if (layout_.encoding == Encoding::Raw && size != layout_.byteCount && startsLikeGzip(*file_)) {
    encodingHint_ = "; the data looks like gzip, so \"encoding: raw\" may be wrong";
  }
  if (!size || *size >= leastFileSize(layout_)) return;
  if (layout_.encoding == Encoding::Raw) throw Error("{}", shortfall(*size));
  throw Error("expected {} of data, but found only {} of {}, too few to hold them",
              amount(layout_.byteCount), counted(*size, "byte"), encodingName(layout_.encoding));
}

// Opened on first use, since a skip within compressed data takes time.
ByteSource& DataStream::source() {
  if (source_ != nullptr) return *source_;
  decoder_ = openDecoder(*file_, layout_.encoding, layout_.widening.type);
  ByteSource& decoded = decoder_ ? *decoder_ : *file_;
  if (layout_.byteSkip != kSkipToTail) {
    if (skipsDecodedBytes()) skipBytes(decoded, layout_.byteSkip);
  } else if (!isRawInRegularFile()) {
    tail_ = keepTail(decoded, layout_.byteCount);
  }
  source_ = tail_ ? tail_.get() : &decoded;
  return *source_;
}

void DataStream::warnOfSurplus(int64_t bytes, bool exact) {
  if (bytes <= 0 || layout_.hasFooter || std::exchange(warned_, true)) return;
  printWarning(fmt::format("{}: ignored {}{} after the {} that the header describes{}", name_,
                           exact ? "" : "at least ", amount(bytes), amount(layout_.byteCount),
                           encodingHint_));
}

std::string DataStream::amount(int64_t bytes) const {
  if (layout_.encoding == Encoding::Ascii)
    return counted(bytes / sizeOf(layout_.widening.type), "value");
  return counted(bytes, "byte");
}

std::string DataStream::shortfall(int64_t foundBytes) const {
  return fmt::format("the data is too short: expected {}, but found {}{}",
                     amount(layout_.byteCount), amount(foundBytes), encodingHint_);
}

}  // namespace gput::io
