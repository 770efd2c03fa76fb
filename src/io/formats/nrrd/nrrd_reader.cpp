#include <algorithm>
#include <filesystem>

#include "io/data_stream.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/formats/nrrd/storage.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

std::string pathOf(const DataFile& file, const std::string& headerPath) {
  if (file.name == "-") return file.name;
  return std::filesystem::path(headerPath).parent_path() / file.name;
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

class NrrdStream : public SampleStream {
 public:
  NrrdStream(const Location& location, const Header& header, Storage storage)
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

ParsedFile parseNrrd(const Location& location) {
  HeaderText text = readHeaderText(*location.file);
  const Header header = parseDescription(text.lines, parseShape(text.lines));
  const Storage storage = parseStorage(text, header);
  return {{.header = header,
           .encoding = std::string(encodingName(storage.encoding)),
           .text = std::move(text.text)},
          [=] {
            const auto stream = std::make_shared<NrrdStream>(location, header, storage);
            return Samples{.stream = stream,
                           .mapped = stream->map(),
                           .dataFiles = pathsOf(storage, location.path)};
          }};
}

Words dataFilesOfNrrd(const Location& location) {
  const HeaderText text = readHeaderText(*location.file);
  return pathsOf(parseStorage(text, parseShape(text.lines)), location.path);
}

}  // namespace gput::io
