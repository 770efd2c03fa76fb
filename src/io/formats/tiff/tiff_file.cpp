#include "io/formats/tiff/tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/error.h"
#include "base/lazy_library.h"
#include "io/codec/byte_order.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

std::string messageOf(const char* format, va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

int keepError(TIFF*, void* complaint, const char*, const char* format, va_list arguments) {
  auto& first = *static_cast<std::string*>(complaint);
  if (first.empty()) first = messageOf(format, arguments);
  return 1;
}

// Most warnings are about unused tags. Those listed here mean that pixels were left undecoded.
int keepGraveWarning(TIFF*, void* complaint, const char*, const char* format, va_list arguments) {
  const std::string message = messageOf(format, arguments);
  for (const char* const word : {"Corrupt JPEG", "Improper JPEG", "Premature", "length mismatch"}) {
    if (message.find(word) != std::string::npos) *static_cast<std::string*>(complaint) = message;
  }
  return 1;
}

}  // namespace

TiffFile::TiffFile(FileBytes bytes) : bytes_(std::move(bytes)) {
  lazy::tiff.load();
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  constexpr int64_t kRoomForCodecs = int64_t{256} << 20;
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), bytes_.size + kRoomForCodecs);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepError, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepGraveWarning, &complaint_);
  // No mapping, no chopping of strips, and no directory yet.
  handle_.reset(TIFFClientOpenExt(
      "TIFF", "rmch", this,
      [](thandle_t self, void* room, tmsize_t count) {
        return static_cast<TiffFile*>(self)->read(
            {static_cast<std::byte*>(room), static_cast<size_t>(count)});
      },
      [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
      [](thandle_t self, toff_t offset, int whence) {
        auto& file = *static_cast<TiffFile*>(self);
        const uint64_t base = whence == SEEK_END ? file.bytes_.size : file.position_;
        return file.position_ = whence == SEEK_SET ? offset : base + offset;
      },
      [](thandle_t) { return 0; },
      [](thandle_t self) { return static_cast<toff_t>(static_cast<TiffFile*>(self)->bytes_.size); },
      nullptr, nullptr, options.get()));
  check(handle_ != nullptr);
}

bool TiffFile::nextDirectory() {
  if (hasDirectory_ && TIFFLastDirectory(handle()) != 0) return false;
  prepareDirectory(TIFFReadDirectory(handle()) != 0);
  return true;
}

void TiffFile::seekDirectory(uint64_t offset) {
  if (hasDirectory_ && TIFFCurrentDirOffset(handle()) == offset) return;
  prepareDirectory(TIFFSetSubDirectory(handle(), offset) != 0);
}

int64_t TiffFile::countOfPrivateTag(uint32_t tag) const {
  const TIFFField* const known = TIFFFindField(handle(), tag, TIFF_ANY);
  if (known == nullptr || TIFFFieldReadCount(known) != TIFF_VARIABLE2) return 0;
  uint32_t count = 0;
  void* values = nullptr;
  TIFFGetField(handle(), tag, &count, &values);
  return count;
}

TiffFile::StoredValues TiffFile::storedValues(uint16_t tag) const {
  const bool isBig = TIFFIsBigTIFF(handle()) != 0;
  const size_t countBytes = isBig ? 8 : 2;
  const size_t wordBytes = isBig ? 8 : 4;
  const size_t entryBytes = 4 + 2 * wordBytes;
  const uint64_t start = TIFFCurrentDirOffset(handle());
  const std::string entries = bytesAt(
      start + countBytes, numberOfWord(bytesAt(start, countBytes), byteOrder()) * entryBytes);
  for (size_t at = 0; at + entryBytes <= entries.size(); at += entryBytes) {
    const auto number = [&](size_t first, size_t bytes) {
      return numberOfWord(std::string_view(entries).substr(at + first, bytes), byteOrder());
    };
    if (number(0, 2) != tag) continue;
    const uint64_t type = number(2, 2);
    const size_t width = type == TIFF_SHORT ? 2 : (type == TIFF_LONG ? 4 : 1);
    const uint64_t count = number(4, wordBytes);
    if (count > kMaxTiffDescriptionBytes / width) break;
    return {count * width <= wordBytes ? entries.substr(at + 4 + wordBytes, count * width)
                                       : bytesAt(number(4 + wordBytes, wordBytes), count * width),
            width};
  }
  return {};
}

std::vector<int64_t> TiffFile::storedNumbers(uint16_t tag) const {
  const auto [bytes, width] = storedValues(tag);
  std::vector<int64_t> numbers;
  for (size_t at = 0; width > 1 && at < bytes.size(); at += width) {
    numbers.push_back(static_cast<int64_t>(numberOfWord(bytes.substr(at, width), byteOrder())));
  }
  return numbers;
}

std::endian TiffFile::byteOrder() const {
  return TIFFIsBigEndian(handle()) != 0 ? std::endian::big : std::endian::little;
}

// Returns nothing unless all the bytes lie in the file.
std::string TiffFile::bytesAt(uint64_t offset, uint64_t count) const {
  const auto size = static_cast<uint64_t>(bytes_.size);
  if (offset > size || count > size - offset) return {};
  std::string text(count, '\0');
  bytes_.file->read(static_cast<int64_t>(offset), std::as_writable_bytes(std::span(text)));
  return text;
}

void TiffFile::checkDecoding(bool succeeded) { check(succeeded && complaint_.empty()); }

// libtiff takes a chain of directories that runs off the end of the file for a shorter chain.
void TiffFile::check(bool succeeded) {
  if (readPastEnd_) throw Error("the TIFF points past its own end; the file is truncated");
  if (!succeeded) {
    bytes_.file->verify();
    throw Error("the TIFF is damaged{}", complaint_.empty() ? "" : ": " + excerpt(complaint_));
  }
  complaint_.clear();
}

void TiffFile::prepareDirectory(bool wasRead) {
  hasDirectory_ = wasRead;
  check(wasRead);
  if (field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
}

tmsize_t TiffFile::read(Bytes bytes) {
  const auto size = static_cast<uint64_t>(bytes_.size);
  if (position_ > size || bytes.size() > size - position_) {
    readPastEnd_ = true;
    return 0;
  }
  try {
    bytes_.file->read(static_cast<int64_t>(position_), bytes);
  } catch (const Error&) {
    // It cannot unwind through libtiff, and verify throws it again.
    return 0;
  }
  position_ += bytes.size();
  return std::ssize(bytes);
}

}  // namespace gput::io
