#include "io/data_files.h"

#include <algorithm>
#include <filesystem>

#include "base/words.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

std::string pathOf(const DataFile& file, const std::string& headerPath) {
  if (file.name == "-") return file.name;
  return std::filesystem::path(headerPath).parent_path() / file.name;
}

class StorageStream : public SampleStream {
 public:
  StorageStream(const Location& location, const Header& header, Storage storage)
      : type_(header.type),
        bytesInFile_(header.byteCount() / std::max<int64_t>(storage.fileCount, 1)),
        storage_(std::move(storage)),
        path_(location.path) {
    if (storage_.fileCount == 0) {
      stream_ = openStream(location.file, storage_.byteSkip, inputName(path_));
    } else {
      checkAllFiles();
      openDataFile(0);
    }
    stream_->warnOfKnownSurplus();
  }

  [[nodiscard]] std::shared_ptr<MappedFile> map() const {
    return storage_.fileCount > 1 ? nullptr : stream_->map();
  }

  void read(Bytes samples) override {
    while (!samples.empty()) {
      if (stream_->unreadBytes() == 0) {
        finish();
        openDataFile(fileIndex_ + 1);
      }
      const size_t count = std::min(samples.size(), static_cast<size_t>(stream_->unreadBytes()));
      inDataFile([&] { stream_->read(samples.first(count)); });
      samples = samples.subspan(count);
    }
  }

  void finish() override {
    inDataFile([&] { stream_->finish(); });
  }

 private:
  [[nodiscard]] std::unique_ptr<DataStream> openStream(std::shared_ptr<InputFile> file,
                                                       int64_t byteSkip, std::string name) const {
    const DataStream::Layout layout{storedAs(type_),   storage_.byteOrder, storage_.encoding,
                                    storage_.lineSkip, byteSkip,           bytesInFile_};
    return std::make_unique<DataStream>(std::move(file), layout, std::move(name));
  }

  void openDataFile(int64_t index) {
    fileIndex_ = index;
    const DataFile file = storage_.file(index);
    context_ = "data file " + excerpt(file.name);
    inDataFile([&] {
      stream_ = openStream(std::make_shared<InputFile>(pathOf(file, path_)), file.byteSkip,
                           fmt::format("{}: {}", inputName(path_), context_));
    });
  }

  // A missing or short slice is refused before any work is done. Pipes cannot be opened twice.
  void checkAllFiles() {
    if (storage_.fileCount == 1) return;
    for (int64_t index = 0; index < storage_.fileCount; ++index) {
      const std::string path = pathOf(storage_.file(index), path_);
      std::error_code reportedOnOpening;
      if (path != "-" && !std::filesystem::is_other(path, reportedOnOpening)) openDataFile(index);
    }
  }

  template <class Action>
  void inDataFile(Action action) {
    if (context_.empty()) return action();
    inContext(context_, action);
  }

  SampleType type_;
  int64_t bytesInFile_;
  Storage storage_;
  std::string path_;
  std::string context_;
  int64_t fileIndex_ = 0;
  std::unique_ptr<DataStream> stream_;
};

}  // namespace

DataFile Storage::file(int64_t index) const {
  if (!pattern) return files.at(static_cast<size_t>(index));
  const int64_t number = pattern->first + index * pattern->step;
  const int width = std::max(pattern->width, 1);
  const std::string digits = pattern->padsWithZeros ? fmt::format("{:0{}}", number, width)
                                                    : fmt::format("{:{}}", number, width);
  return {pattern->prefix + digits + pattern->suffix, byteSkip};
}

void Storage::setPattern(const NamePattern& names, int64_t last) {
  const int64_t distance = last - names.first;
  if (names.step == 0 || distance * names.step < 0) {
    throw Error("steps of {} do not lead from {} to {}", names.step, names.first, last);
  }
  fileCount = distance / names.step + 1;
  pattern = names;
}

std::vector<std::string_view> takeTrailingIntegers(std::string_view& text, size_t most) {
  std::vector<std::string_view> words;
  while (words.size() < most) {
    const size_t start = text.find_last_of(" \t") + 1;
    if (start == 0 || !toInteger(text.substr(start))) break;
    words.insert(words.begin(), text.substr(start));
    text = trimmed(text.substr(0, start));
  }
  return words;
}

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

void checkFileCount(int64_t count, size_t axesPerFile, const Header& header) {
  const int64_t needed = header.sampleCount() / header.stride(axesPerFile);
  if (count == needed) return;
  throw Error("{} named, but a {} array in pieces of dimension {} needs {}", counted(count, "file"),
              header.shapeText(), axesPerFile, needed);
}

Words pathsOf(const Storage& storage, const std::string& headerPath) {
  Words paths;
  for (int64_t index = 0; index < storage.fileCount; ++index) {
    paths.push_back(pathOf(storage.file(index), headerPath));
    // A pattern can name billions.
    std::error_code absent;
    if (storage.pattern && !std::filesystem::exists(paths.back(), absent)) break;
  }
  return paths;
}

Samples openStorage(const Location& location, const Header& header, const Storage& storage) {
  const auto stream = std::make_shared<StorageStream>(location, header, storage);
  return {.stream = stream, .mapped = stream->map(), .dataFiles = pathsOf(storage, location.path)};
}

}  // namespace gput::io
