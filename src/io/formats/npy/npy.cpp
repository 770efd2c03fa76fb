// NumPy's .npy. An array's sizes are NumPy's shape reversed.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/words.h"
#include "io/block_file.h"
#include "io/codec/byte_order.h"
#include "io/formats/table.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

// In the order of SampleType.
constexpr std::array<std::string_view, kSampleTypes.size()> kDtypes{"i1", "u1", "i2", "u2", "i4",
                                                                    "u4", "i8", "u8", "f4", "f8"};

// The header is a Python dictionary. Returns the text from a key's value on.
std::string_view entryOf(std::string_view dictionary, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const size_t at = dictionary.find(fmt::format("{0}{1}{0}", quote, key));
    if (at == kNowhere) continue;
    const std::string_view rest = trimmed(dictionary.substr(at + key.size() + 2));
    if (rest.starts_with(':')) return trimmed(rest.substr(1));
  }
  throw Error("the .npy header lacks '{}'", key);
}

// What lies between the first character of `text` and the next `closing`.
std::string_view enclosed(std::string_view text, std::string_view openings, char closing) {
  const size_t end = text.find(closing, 1);
  if (end == kNowhere || openings.find(text[0]) == kNowhere) {
    throw Error("the .npy header is damaged at {}", excerpt(text));
  }
  return text.substr(1, end - 1);
}

void parseDtype(std::string_view text, SampleBlock& block) {
  if (text.starts_with('[')) {
    throw Error("structured arrays are not supported; save one of its fields");
  }
  std::string_view dtype = enclosed(text, "'\"", text.starts_with('"') ? '"' : '\'');
  if (dtype.starts_with('<')) block.byteOrder = std::endian::little;
  if (dtype.starts_with('>')) block.byteOrder = std::endian::big;
  if (dtype.find_first_of("<>|=") == 0) dtype.remove_prefix(1);
  if (const auto* const found = std::ranges::find(kDtypes, dtype); found != kDtypes.end()) {
    block.widening = storedAs(kSampleTypes.at(found - kDtypes.begin()));
  } else if (dtype == "b1") {
    block.widening = storedAs(SampleType::UChar);
  } else if (dtype == "f2") {
    block.widening = fromHalfFloats();
  } else if (dtype.starts_with('c')) {
    refuseComplexSamples();
  } else {
    throw Error("the dtype {} is not bool, an integer, or a float of up to 64 bits{}",
                excerpt(dtype), dtype.starts_with('O') ? "; it is pickled Python objects" : "");
  }
}

std::vector<int64_t> parseSizes(std::string_view text) {
  std::vector<int64_t> sizes;
  Words items = split(enclosed(text, "(", ')'), ',');
  if (!items.empty() && trimmed(items.back()).empty()) items.pop_back();
  if (items.size() > kMaxAxes) throw Error("the shape is over the limit of {} axes", kMaxAxes);
  for (const std::string& item : items) {
    std::string_view digits = trimmed(item);
    // Python 2 marked long integers.
    if (digits.ends_with('L')) digits.remove_suffix(1);
    const int64_t size = toInteger(digits).value_or(-1);
    if (size == 0) throw Error("the array is empty: its shape has a 0");
    if (size < 0) throw Error("the shape has {}, which is not a size", excerpt(digits));
    sizes.insert(sizes.begin(), size);
  }
  if (sizes.empty()) sizes.push_back(1);
  return sizes;
}

SampleBlock parseNpyHeader(BufferedSource& input) {
  const auto peekWhole = [&](size_t count) {
    const std::string_view text = input.peekText(count);
    if (text.size() < count) throw Error("the file ends within its .npy header");
    return text.substr(0, count);
  };
  const auto version = static_cast<uint8_t>(peekWhole(kNpyMagic.size() + 1).back());
  if (version < 1 || version > 3) throw Error("version {} of .npy is not supported", version);
  const size_t lengthAt = kNpyMagic.size() + 2;
  const std::string_view start = peekWhole(lengthAt + (version == 1 ? 2 : 4));
  size_t length = 0;
  for (size_t at = start.size(); at > lengthAt; --at) {
    length = length << 8 | static_cast<uint8_t>(start[at - 1]);
  }
  if (length > kMaxNpyHeaderBytes) {
    throw Error("the .npy header is over the limit of {} bytes", kMaxNpyHeaderBytes);
  }
  const std::string_view dictionary = peekWhole(start.size() + length).substr(start.size());

  SampleBlock block{.offset = static_cast<int64_t>(start.size() + length)};
  parseDtype(entryOf(dictionary, "descr"), block);
  block.header = makeHeader(block.widening.type, parseSizes(entryOf(dictionary, "shape")));
  block.header.checkSampleCount();
  const std::string_view order = entryOf(dictionary, "fortran_order");
  block.isTransposed = order.starts_with("True");
  if (!block.isTransposed && !order.starts_with("False")) {
    throw Error("fortran_order is neither True nor False");
  }
  return block;
}

std::string formatNpyHeader(const Header& header, std::endian byteOrder) {
  std::vector<int64_t> shape;
  for (const Axis& axis : header.axes) shape.insert(shape.begin(), axis.size);
  const char order = sizeOf(header.type) == 1 ? '|' : byteOrder == std::endian::big ? '>' : '<';
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 order, kDtypes.at(static_cast<size_t>(header.type)),
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t kAlignment = 64;
  const size_t unpadded = kNpyMagic.size() + 4 + text.size() + 1;
  text += std::string((kAlignment - unpadded % kAlignment) % kAlignment, ' ') + '\n';
  const std::string version{1, 0};
  return std::string(kNpyMagic) + version + wordOf(text.size(), 2, std::endian::little) + text;
}

std::unique_ptr<Encoder> encodeNpy(Destination& to, const Header& header,
                                   const WriteOptions& options) {
  return openEncoder(*to.file, header, options,
                     bytesOf(formatNpyHeader(header, options.byteOrder)));
}

}  // namespace

Format npyFormat() {
  return {.name = "npy",
          .suffixes = {".npy"},
          .recognizes =
              [](auto& input) { return input.peekText(kNpyMagic.size()).starts_with(kNpyMagic); },
          .parse =
              [](const Location& location) {
                return parsedBlockFile(location, parseNpyHeader(*location.file));
              },
          .encodings = {Encoding::Raw},
          .encode = encodeNpy,
          .notes = [](const Header& header) { return noteLosses(".npy", header); }};
}

}  // namespace gput::io
