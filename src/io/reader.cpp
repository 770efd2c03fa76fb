#include "io/reader.h"

#include <filesystem>
#include <stdexcept>

#include "base/image_name.h"
#include "io/file/file_identity.h"
#include "io/formats/nrrd/header_format.h"
#include "io/images.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Opens the file or folder that has an array's header.
Location locate(const std::string& path, const ReadOptions& options) {
  const ImageName name(path);
  std::error_code absent;
  if (matchesPattern(path, "[a-z]*://*") && !std::filesystem::exists(name.path, absent))
    throw Error("gput does not read URLs; download it, or mount it as a folder");
  Location location{.path = name.path, .options = options};
  for (const Format& format : formats()) {
    if (format.findHeader != nullptr)
      location.path = format.findHeader(name.path).value_or(location.path);
  }
  location.options.image = name.image;
  if (location.path == "-" || !std::filesystem::is_directory(location.path, absent)) {
    location.file = std::make_shared<InputFile>(location.path);
  }
  return location;
}

const Format& recognize(const Location& location, std::span<const Format> table) {
  const auto found = std::ranges::find_if(table, [&](const Format& format) {
    if (location.file) return format.recognizes != nullptr && format.recognizes(*location.file);
    return format.recognizesFolder != nullptr && format.recognizesFolder(location.path);
  });
  if (found == table.end()) refuseUnknownFormat(location);
  if (!found->holdsSeveralImages) checkImageNumber(location.options, 1);
  return *found;
}

ParsedFile parseFile(const Location& location, std::span<const Format> table) {
  const Format& format = recognize(location, table);
  ParsedFile file = format.parse(location);
  file.description.format = format.name;
  return file;
}

}  // namespace

Reader::Reader(ParsedFile file, std::string name, int64_t memory)
    : samples_(file.openSamples()),
      description_(std::move(file.description)),
      name_(std::move(name)),
      unreadBytes_(header().byteCount()) {
  if (!samples_.chunked) return;
  chunks_ = std::make_shared<ChunkReader>(samples_.chunked, storedHeader(description_),
                                          std::max(memory, ChunkReader::kLeastMemory));
}

void Reader::read(Bytes samples) {
  unreadBytes_ -= std::ssize(samples);
  if (unreadBytes_ < 0) throw std::logic_error("read beyond the last sample");
  inContext(name_, [&] { stream().read(samples); });
}

void Reader::finish() {
  Scratch discarded;
  while (unreadBytes_ > 0 && !mappable()) read(discarded.reserve(std::min(unreadBytes_, kMiB)));
  inContext(name_, [&] { stream().finish(); });
}

std::unique_ptr<Reader> openReader(const std::string& path, const ReadOptions& options,
                                   std::span<const Format> table) {
  return inContext(inputName(path), [&] {
    return std::make_unique<Reader>(parseFile(locate(path, options), table), inputName(path),
                                    options.memory);
  });
}

Description describeFile(const std::string& path, const ReadOptions& options) {
  return inContext(inputName(path), [&] {
    Description description = parseFile(locate(path, options), formats()).description;
    if (description.images.empty()) description.fields = describeFields(description.header);
    if (description.text.empty()) description.text = formatLines(description.fields);
    return description;
  });
}

Description describeArray(const Header& header) {
  const std::vector<Field> fields = describeFields(header);
  return {header, "nrrd", "raw", formatLines(fields), fields};
}

Header storedHeader(const Description& description) {
  Header header = description.header;
  if (description.isTransposed) std::ranges::reverse(header.axes);
  const PictureTurn& turn = description.turn;
  if (turn.swapsAxes) std::swap(header.axes[turn.xAxis], header.axes[turn.xAxis + 1]);
  // A list of images has no samples.
  if (!description.images.empty()) header.axes.resize(1);
  return header;
}

Words dataFilesOf(const std::string& path) {
  try {
    const Location location = locate(path, {});
    const auto list = recognize(location, formats()).dataFilesRead;
    Words files = list != nullptr ? list(location) : Words();
    if (location.path != ImageName(path).path) files.push_back(location.path);
    return files;
  } catch (const Error&) {
    return {};
  }
}

bool hasReadOnlyFormat(const std::string& path) {
  try {
    return !isReadOnce(path) && !recognize(locate(path, {}), formats()).isWritten();
  } catch (const Error&) {
    return false;
  }
}

std::optional<std::string> findStore(const std::string& path) {
  try {
    if (isReadOnce(path)) return std::nullopt;
    const Location location = locate(path, {});
    return recognize(location, formats()).isStore() ? std::optional(location.path) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string inputName(const std::string& path) { return path == "-" ? kStandardInputName : path; }

}  // namespace gput::io
