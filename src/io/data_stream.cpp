#include "io/data_stream.h"

#include <algorithm>
#include <limits>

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
    case Encoding::Bzip2: return decodeBzip2(file);
    case Encoding::Ascii: return decodeAscii(file, type);
    case Encoding::Hex: return decodeHex(file);
    case Encoding::Raw: break;
  }
  return nullptr;
}

int64_t leastFileSize(const DataStream::Layout& layout) {
  switch (layout.encoding) {
    case Encoding::Gzip: return layout.byteCount / kMaxDeflateRatio;
    case Encoding::Bzip2: return layout.byteCount / kMaxBzip2Ratio;
    case Encoding::Ascii: return layout.byteCount / sizeOf(layout.type);
    case Encoding::Hex:
    case Encoding::Raw: break;
  }
  return layout.byteCount;
}

void skipBytes(ByteSource& source, int64_t count) {
  if (source.skip(count) < count) throw Error("the data ends within the byte skip of {}", count);
}

}  // namespace

DataStream::DataStream(std::unique_ptr<InputFile> file, const Layout& layout, std::string name)
    : file_(std::move(file)), layout_(layout), name_(std::move(name)) {
  skipLines();
  if (layout_.byteSkip != kSkipToTail) {
    if (!isCompressed()) skipBytes(*file_, layout_.byteSkip);
  } else if (isRawInRegularFile()) {
    skipBytes(*file_, std::max<int64_t>(0, file_->remaining().value_or(0) - layout_.byteCount));
  } else if (layout_.encoding != Encoding::Raw && !isCompressed()) {
    throw Error("\"byte skip: -1\" cannot be used with {} data", encodingName(layout_.encoding));
  }
  checkFileSize();
}

std::shared_ptr<MappedFile> DataStream::map() const {
  return isRawInRegularFile() ? file_->mapRest() : nullptr;
}

void DataStream::read(Bytes bytes) {
  // In steps, so that the message for a truncated stream can tell how far it got.
  while (!bytes.empty()) {
    size_t count = 0;
    try {
      count = samples().readSome(bytes);
    } catch (const CutShort&) {
      throw Error("{}; the file is truncated", shortfall(bytesRead_));
    }
    if (count == 0) throw Error("{}", shortfall(bytesRead_));
    bytesRead_ += static_cast<int64_t>(count);
    bytes = bytes.subspan(count);
  }
}

void DataStream::finish() {
  if (isRawInRegularFile()) return warnOfKnownSurplus();
  const int64_t most = isCompressed() ? std::numeric_limits<int64_t>::max() : kMostSurplusCounted;
  const int64_t surplus = samples().skip(most);
  warnOfSurplus(surplus, surplus < most);
}

void DataStream::warnOfKnownSurplus() {
  if (isRawInRegularFile()) warnOfSurplus(file_->remaining().value_or(0) - unreadBytes(), true);
}

bool DataStream::isCompressed() const {
  return layout_.encoding == Encoding::Gzip || layout_.encoding == Encoding::Bzip2;
}

bool DataStream::isRawInRegularFile() const {
  return layout_.encoding == Encoding::Raw && file_->remaining();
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
ByteSource& DataStream::samples() {
  if (samples_ != nullptr) return *samples_;
  decoder_ = openDecoder(*file_, layout_.encoding, layout_.type);
  ByteSource& decoded = decoder_ ? *decoder_ : *file_;
  if (layout_.byteSkip != kSkipToTail) {
    if (isCompressed()) skipBytes(decoded, layout_.byteSkip);
  } else if (!isRawInRegularFile()) {
    tail_ = keepTail(decoded, layout_.byteCount);
  }
  samples_ = tail_ ? tail_.get() : &decoded;
  return *samples_;
}

void DataStream::warnOfSurplus(int64_t bytes, bool exact) {
  if (bytes <= 0 || std::exchange(warned_, true)) return;
  printWarning(fmt::format("{}: ignored {}{} after the {} that the header describes{}", name_,
                           exact ? "" : "at least ", amount(bytes), amount(layout_.byteCount),
                           encodingHint_));
}

std::string DataStream::amount(int64_t bytes) const {
  if (layout_.encoding == Encoding::Ascii) return counted(bytes / sizeOf(layout_.type), "value");
  return counted(bytes, "byte");
}

std::string DataStream::shortfall(int64_t foundBytes) const {
  return fmt::format("the data is too short: expected {}, but found {}{}",
                     amount(layout_.byteCount), amount(foundBytes), encodingHint_);
}

}  // namespace gput::io
