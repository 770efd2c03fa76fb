#include "io/formats/dicom/container.h"

#include <array>
#include <functional>

#include "io/codec/byte_order.h"
#include "io/codec/decoders.h"
#include "io/formats/dicom/toolkit.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t kUndefinedLength = 0xFFFFFFFF;
constexpr int64_t kItemHeaderBytes = 8;
constexpr std::string_view kItemTag = "\xFE\xFF\x00\xE0"sv;
constexpr std::string_view kEndOfSequenceTag = "\xFE\xFF\xDD\xE0"sv;

int64_t littleEndian(std::string_view word) {
  return static_cast<int64_t>(numberOfWord(word, std::endian::little));
}

bool statesVr(std::string_view element) {
  const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return element.size() >= 6 && isCapital(element[4]) && isCapital(element[5]);
}

// Reads no more of a stream than the parser asks for, and builds the data set that it reports.
class HeaderReader final : public HeaderListener {
 public:
  using Source = std::function<size_t(Bytes)>;
  HeaderReader(Source source, Dataset& root) : source_(std::move(source)), open_{&root} {}

  ConstBytes input(size_t least) override {
    constexpr size_t kUsualBytes = 8 << 10;
    while (start_ + least > held_.size() && !hasEnded_) {
      const size_t known = held_.size();
      if (known >= kMaxDicomHeaderBytes) {
        throw Error("its header is over the limit of {} MiB", kMaxDicomHeaderBytes >> 20);
      }
      held_.resize(std::max(kUsualBytes, 2 * known));
      const size_t count = source_(Bytes(held_).subspan(known));
      hasEnded_ = known + count < held_.size();
      held_.resize(known + count);
    }
    return ConstBytes(held_).subspan(start_);
  }

  void addValue(Tag tag, std::string_view value) override { open_.back()->add(tag, value); }
  void beginItem(Tag sequence) override { open_.push_back(&open_.back()->addItem(sequence)); }
  void endItem() override { open_.pop_back(); }

  // Parses one part, and moves on to what follows it.
  void parse(Syntax syntax) {
    const auto [count, failure] = toolkit().parse(syntax, *this);
    if (failure != nullptr) throw Error("its header is damaged: {}", failure);
    start_ += count;
  }

  [[nodiscard]] int64_t position() const { return static_cast<int64_t>(start_); }

 private:
  Source source_;
  std::vector<std::byte> held_;
  size_t start_ = 0;
  bool hasEnded_ = false;
  std::vector<Dataset*> open_;
};

// Some files name another transfer syntax than they have, so the first element decides.
Syntax syntaxOf(std::string_view first) {
  if (!statesVr(first)) return Syntax::Implicit;
  return first[0] == 0 && first[1] != 0 ? Syntax::ExplicitBigEndian : Syntax::Explicit;
}

std::optional<PixelData> readDataset(HeaderReader& reader) {
  constexpr size_t kLongestElementHeader = 12;
  const Syntax syntax = syntaxOf(textOf(reader.input(kLongestElementHeader)));
  reader.parse(syntax);
  const std::string_view element = textOf(reader.input(kLongestElementHeader));
  const size_t headerBytes = syntax == Syntax::Implicit ? 8 : kLongestElementHeader;
  if (element.size() < headerBytes) return std::nullopt;
  const bool isBigEndian = syntax == Syntax::ExplicitBigEndian;
  const auto numberAt = [&](size_t at, size_t bytes) {
    return numberOfWord(element.substr(at, bytes),
                        isBigEndian ? std::endian::big : std::endian::little);
  };
  const uint64_t tag = numberAt(0, 2) << 16 | numberAt(2, 2);
  const bool isFloating = tag == 0x7FE00008 || tag == 0x7FE00009;
  if (!isFloating && tag != 0x7FE00010) return std::nullopt;
  PixelData data{.start = reader.position() + static_cast<int64_t>(headerBytes),
                 .isFloating = isFloating,
                 .isBigEndian = isBigEndian,
                 .hasWords = element.substr(4, 2) == "OW"};
  if (const uint64_t length = numberAt(headerBytes - 4, 4); length != kUndefinedLength)
    data.length = length;
  return data;
}

bool isGzippedDicom(const FileBytes& file, ConstBytes start) try {
  return textOf(start).starts_with("\x1f\x8b") &&
         hasSignature(textOf(peekDecoded(*file.streamFrom(0), kSignatureBytes)));
} catch (const Error&) {
  return false;
}

struct Fragment {
  Range bytes;  // with its item's header
  bool beginsCodestream;
};

// The first is the basic offset table.
std::vector<Fragment> listFragments(const FileBytes& file, int64_t start) {
  std::vector<Fragment> fragments;
  // Some writers leave out the delimiter at the end of the file.
  for (int64_t at = start; at < file.size;) {
    std::array<std::byte, kItemHeaderBytes + 4> bytes{};
    const std::string_view item = textOf(bytes).substr(0, file.readSome(at, bytes));
    if (item.starts_with(kEndOfSequenceTag)) break;
    if (item.size() < kItemHeaderBytes) throw CutShort();
    if (!item.starts_with(kItemTag)) throw DamagedData("a fragment has no item tag");
    const int64_t end = at + kItemHeaderBytes + littleEndian(item.substr(4, 4));
    if (end > file.size) throw CutShort();
    if (std::ssize(fragments) > 16 * kMaxDicomFrames) throw DamagedData("too many fragments");
    const std::string_view magic = item.substr(kItemHeaderBytes);
    fragments.push_back({{at, end},
                         magic.starts_with("\xFF\xD8\xFF") || magic == "\xFF\x4F\xFF\x51" ||
                             magic == "\0\0\0\x0C"sv});
    at = end;
  }
  return fragments;
}

}  // namespace

bool hasSignature(std::string_view start) {
  constexpr size_t kPreambleBytes = 128;
  if (start.size() >= kSignatureBytes && start.substr(kPreambleBytes, 4) == "DICM") return true;
  if (start.size() < 8) return false;
  // Otherwise it begins with a short, early element of group 2 or 8.
  if (start.starts_with("\0\x08\0"sv)) return statesVr(start);
  const bool hasEarlyTag =
      (start.starts_with("\x02\0"sv) || start.starts_with("\x08\0"sv)) && start[3] == 0;
  const int64_t element = littleEndian(start.substr(2, 2));
  const int64_t length = littleEndian(start.substr(4, 4));
  return hasEarlyTag && element <= 0x18 &&
         (statesVr(start) || (element == 0 ? length == 4 : element >= 5 && length <= 128));
}

std::optional<Container> readContainer(const FileBytes& file) {
  Container container;
  int64_t offset = 0;
  HeaderReader plain(
      [&](Bytes bytes) {
        const size_t count = file.readSome(offset, bytes);
        offset += static_cast<int64_t>(count);
        return count;
      },
      container.attributes);
  if (isGzippedDicom(file, plain.input(kSignatureBytes)))
    return Container{.failure = "it is DICOM in gzip; unpack it with `gunzip`"};
  if (!hasSignature(textOf(plain.input(kSignatureBytes)))) return std::nullopt;
  // A missing library is no fault of the file.
  toolkit();
  try {
    plain.parse(Syntax::MetaHeader);
    if (container.attributes.text(Tag::TransferSyntaxUID) != "1.2.840.10008.1.2.1.99") {
      container.pixelData = readDataset(plain);
      return container;
    }
    const std::unique_ptr<BufferedSource> deflated = file.streamFrom(plain.position());
    const std::unique_ptr<ByteSource> stream = decodeRawDeflate(*deflated);
    HeaderReader inflated([&](Bytes bytes) { return stream->read(bytes); }, container.attributes);
    container.pixelData = readDataset(inflated);
    if (!container.pixelData) return container;
    if (!container.pixelData->length)
      throw Error("its pixel data is both deflated and in fragments");
    container.pixelData->deflatedFrom = plain.position();
  } catch (const Error& error) {
    container.failure = error.what();
  }
  return container;
}

std::vector<Range> locateFrames(const FileBytes& file, const PixelData& data, int64_t frames) {
  const std::vector<Fragment> fragments = listFragments(file, data.start);
  const int64_t count = std::ssize(fragments) - 1;
  if (count < frames) {
    throw Error("its pixel data is cut short: it has {} for {}",
                counted(std::max<int64_t>(count, 0), "fragment"), counted(frames, "frame"));
  }
  // Where frames span fragments, the offset table or else their own markers show where they begin.
  std::string offsets;
  if (count > frames && frames > 1 && fragments[0].bytes.size() == kItemHeaderBytes + 4 * frames) {
    offsets.resize(4 * frames);
    file.file->read(data.start + kItemHeaderBytes, std::as_writable_bytes(std::span(offsets)));
  }
  std::vector<Range> ranges;
  for (const auto& [bytes, beginsCodestream] : std::span(fragments).subspan(1)) {
    const size_t entry = 4 * ranges.size();
    const bool isListed = entry < offsets.size() && littleEndian(offsets.substr(entry, 4)) ==
                                                        bytes.begin - fragments[1].bytes.begin;
    if (ranges.empty() || count == frames || (offsets.empty() ? beginsCodestream : isListed)) {
      ranges.push_back(bytes);
    }
    ranges.back().end = bytes.end;
  }
  if (frames == 1) return {{ranges.front().begin, ranges.back().end}};
  if (std::ssize(ranges) != frames) {
    throw Error("its pixel data has {}, not {}", counted(std::ssize(ranges), "frame"), frames);
  }
  return ranges;
}

ConstBytes readFragments(const FileBytes& file, Range range, Scratch& buffer) {
  const Bytes items = buffer.reserve(range.size());
  file.file->read(range.begin, items);
  // Each fragment after the first moves back over the headers before it.
  const Bytes joined = items.subspan(kItemHeaderBytes);
  size_t size = 0;
  for (ConstBytes rest = items; std::ssize(rest) >= kItemHeaderBytes;) {
    const auto length = static_cast<size_t>(littleEndian(textOf(rest).substr(4, 4)));
    rest = rest.subspan(kItemHeaderBytes);
    if (length > rest.size()) throw Error("the file has changed since its header was read");
    if (rest.data() != joined.data() + size)
      std::memmove(joined.data() + size, rest.data(), length);
    size += length;
    rest = rest.subspan(length);
  }
  return joined.first(size);
}

}  // namespace gput::io::dicom
