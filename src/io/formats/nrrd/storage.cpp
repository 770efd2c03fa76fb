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

// `axesPerFile` is the optional last number of the field.
void checkNrrdFileCount(int64_t count, std::string_view axesPerFile, const Header& header) {
  const auto dimension = static_cast<int64_t>(header.axes.size());
  const int64_t axes =
      axesPerFile.empty() ? dimension - 1 : parseFieldInteger(axesPerFile, 0, dimension);
  if (axes < dimension) return checkFileCount(count, static_cast<size_t>(axes), header);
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
  checkNrrdFileCount(storage.fileCount, value, header);
}

void parseNameOrPattern(std::string_view value, const Header& header, Storage& storage) {
  if (value.empty()) throw Error("the name is missing");
  std::string_view format = value;
  const std::vector<std::string_view> numbers = takeTrailingIntegers(format, 4);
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
  storage.setPattern(*pattern, number(1));
  checkNrrdFileCount(storage.fileCount, numbers.size() == 4 ? numbers[3] : "", header);
}

}  // namespace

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
