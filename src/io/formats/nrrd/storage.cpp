#include "io/formats/nrrd/storage.h"

#include <algorithm>
#include <array>
#include <limits>

#include "array/teem_names.h"
#include "base/text.h"
#include "base/words.h"
#include "io/formats/nrrd/header_format.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr int64_t kMaxSkip = int64_t{1} << 60;

int64_t parseSkip(const HeaderLines& lines, const std::string& name, int64_t least) {
  return inContext(
      name, [&] { return parseFieldInteger(lines.field(name).value_or("0"), least, kMaxSkip); });
}

std::endian parseByteOrder(const HeaderLines& lines, bool needed) {
  const std::optional<std::string_view> name = lines.field("endian");
  if (!name) {
    if (!needed) return std::endian::native;
    throw Error(R"(the header has no "endian" field; add "endian: little" or "endian: big")");
  }
  if (lowercase(*name) == "little") return std::endian::little;
  if (lowercase(*name) == "big") return std::endian::big;
  throw Error("endian: {} is neither little nor big", excerpt(*name));
}

// Removes up to four whole numbers from the end of `text`.
std::vector<std::string_view> takeTrailingIntegers(std::string_view& text) {
  std::vector<std::string_view> words;
  while (words.size() < 4) {
    const size_t start = text.find_last_of(" \t") + 1;
    if (start == 0 || !toInteger(text.substr(start))) break;
    words.insert(words.begin(), text.substr(start));
    text = trimmed(text.substr(0, start));
  }
  return words;
}

// Takes one "%d", "%3d" or "%03d", and any "%%". The text never reaches printf.
std::optional<NamePattern> toPattern(std::string_view format) {
  NamePattern pattern;
  std::string* part = &pattern.prefix;
  for (size_t i = 0; i < format.size(); ++i) {
    if (format[i] != '%' || format.substr(i, 2) == "%%") {
      *part += format[i];
      if (format[i] == '%') ++i;
      continue;
    }
    const size_t end = format.find_first_not_of("0123456789", i + 1);
    if (part == &pattern.suffix || end > i + 4 || format[end] != 'd') return std::nullopt;
    pattern.padsWithZeros = format[i + 1] == '0';
    pattern.width = static_cast<int>(toInteger(format.substr(i + 1, end - i - 1)).value_or(0));
    part = &pattern.suffix;
    i = end;
  }
  if (part != &pattern.suffix) return std::nullopt;
  return pattern;
}

// `axesPerFile` is the optional last number of the field.
void checkFileCount(int64_t count, std::string_view axesPerFile, const Header& header) {
  const auto dimension = static_cast<int64_t>(header.axes.size());
  const int64_t axes =
      axesPerFile.empty() ? dimension - 1 : parseFieldInteger(axesPerFile, 0, dimension);
  if (axes < dimension) {
    const int64_t needed = header.sampleCount() / header.stride(static_cast<size_t>(axes));
    if (count == needed) return;
    throw Error("{} named, but a {} array in pieces of dimension {} needs {}",
                counted(count, "file"), header.shapeText(), axes, needed);
  }
  if (count < 1 || header.axes.back().size % count != 0) {
    throw Error("{} cannot share the {} slices of the last axis equally", counted(count, "file"),
                header.axes.back().size);
  }
}

void parseList(std::string_view value, const std::vector<std::string>& listed, const Header& header,
               Storage& storage) {
  const bool hasSkips = takeWord(value) == "SKIPLIST";
  for (std::string_view line : listed) {
    const int64_t skip =
        hasSkips ? parseFieldInteger(takeWord(line), kSkipToTail, kMaxSkip) : storage.byteSkip;
    storage.files.push_back({std::string(line), skip});
  }
  storage.fileCount = std::ssize(listed);
  checkFileCount(storage.fileCount, value, header);
}

void parseNameOrPattern(std::string_view value, const Header& header, Storage& storage) {
  if (value.empty()) throw Error("the name is missing");
  std::string_view format = value;
  const std::vector<std::string_view> numbers = takeTrailingIntegers(format);
  std::optional<NamePattern> pattern = toPattern(format);
  if (numbers.size() < 3 || !pattern) {
    storage.files.push_back({std::string(value), storage.byteSkip});
    storage.fileCount = 1;
    return;
  }
  const auto number = [&](size_t index) {
    using Limits = std::numeric_limits<int32_t>;
    return parseFieldInteger(numbers[index], Limits::min(), Limits::max());
  };
  pattern->first = number(0);
  pattern->step = number(2);
  const int64_t distance = number(1) - pattern->first;
  if (pattern->step == 0 || distance * pattern->step < 0) {
    throw Error("steps of {} do not lead from {} to {}", numbers[2], numbers[0], numbers[1]);
  }
  storage.fileCount = distance / pattern->step + 1;
  storage.pattern = pattern;
  checkFileCount(storage.fileCount, numbers.size() == 4 ? numbers[3] : "", header);
}

}  // namespace

DataFile Storage::file(int64_t index) const {
  if (!pattern) return files.at(static_cast<size_t>(index));
  const int64_t number = pattern->first + index * pattern->step;
  const int width = std::max(pattern->width, 1);
  const std::string digits = pattern->padsWithZeros ? fmt::format("{:0{}}", number, width)
                                                    : fmt::format("{:{}}", number, width);
  return {pattern->prefix + digits + pattern->suffix, byteSkip};
}

Storage parseStorage(const HeaderText& text, const Header& header) {
  const HeaderLines& lines = text.lines;
  const std::string_view name = lines.requiredField("encoding");
  const std::optional<Encoding> encoding = findEncoding(name);
  if (!encoding) {
    throw Error("encoding: {} is not one of raw, gzip, bzip2, ascii and hex", excerpt(name));
  }
  Storage storage{.encoding = *encoding,
                  .byteOrder = parseByteOrder(lines, dependsOnByteOrder(header.type, *encoding)),
                  .lineSkip = parseSkip(lines, "line skip", 0),
                  .byteSkip = parseSkip(lines, "byte skip", kSkipToTail)};
  if (const std::optional<std::string_view> value = lines.field("data file")) {
    inContext("data file", [&] {
      if (announcesList(*value)) {
        parseList(*value, text.listedFiles, header, storage);
      } else {
        parseNameOrPattern(*value, header, storage);
      }
    });
  }
  return storage;
}

}  // namespace gput::io
