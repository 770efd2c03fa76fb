#include <algorithm>
#include <filesystem>

#include "io/codec/byte_order.h"
#include "io/data_stream.h"
#include "io/formats/nrrd/header_fields.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/formats/nrrd/storage.h"
#include "io/messages.h"

namespace gput::io {
namespace {

struct NrrdHeader {
  Header header;
  Storage storage;
};

NrrdHeader parseNrrdHeader(const HeaderText& text) {
  Header header = parseDescription(text.lines, parseShape(text.lines));
  Storage storage = parseStorage(text, header);
  return {std::move(header), std::move(storage)};
}

std::string pathOf(const DataFile& file, const std::string& headerPath) {
  if (file.name == "-") return file.name;
  return std::filesystem::path(headerPath).parent_path() / file.name;
}

std::vector<std::string> pathsOf(const Storage& storage, const std::string& headerPath) {
  std::vector<std::string> paths;
  for (int64_t index = 0; index < storage.fileCount; ++index) {
    paths.push_back(pathOf(storage.file(index), headerPath));
    // A pattern can name billions.
    std::error_code absent;
    if (storage.pattern && !std::filesystem::exists(paths.back(), absent)) break;
  }
  return paths;
}

class NrrdReader : public Reader {
 public:
  NrrdReader(NrrdHeader parsed, std::unique_ptr<InputFile> file, std::string path)
      : header_(std::move(parsed.header)),
        storage_(std::move(parsed.storage)),
        path_(std::move(path)) {
    if (storage_.fileCount == 0) {
      stream_ = openStream(std::move(file), storage_.byteSkip, inputName(path_));
    } else {
      checkAllFiles();
      openDataFile(0);
    }
    stream_->warnOfKnownSurplus();
    if (storage_.fileCount <= 1 && !needsSwap()) mapped_ = stream_->map();
  }

  [[nodiscard]] const Header& header() const override { return header_; }
  [[nodiscard]] std::shared_ptr<MappedFile> mappable() const override { return mapped_; }
  [[nodiscard]] std::vector<std::string> dataFiles() const override {
    return pathsOf(storage_, path_);
  }

  void read(Bytes samples) override {
    for (Bytes rest = samples; !rest.empty();) {
      if (stream_->unreadBytes() == 0) {
        finish();
        openDataFile(fileIndex_ + 1);
      }
      const size_t count = std::min(rest.size(), static_cast<size_t>(stream_->unreadBytes()));
      inDataFile([&] { stream_->read(rest.first(count)); });
      rest = rest.subspan(count);
    }
    if (needsSwap()) swapByteOrder(samples, sizeOf(header_.type));
  }

  void finish() override {
    inDataFile([&] { stream_->finish(); });
  }

 private:
  [[nodiscard]] bool needsSwap() const {
    return storage_.byteOrder != std::endian::native &&
           dependsOnByteOrder(header_.type, storage_.encoding);
  }

  [[nodiscard]] std::unique_ptr<DataStream> openStream(std::unique_ptr<InputFile> file,
                                                       int64_t byteSkip, std::string name) const {
    const DataStream::Layout layout{
        .type = header_.type,
        .encoding = storage_.encoding,
        .lineSkip = storage_.lineSkip,
        .byteSkip = byteSkip,
        .byteCount = header_.byteCount() / std::max<int64_t>(storage_.fileCount, 1)};
    return std::make_unique<DataStream>(std::move(file), layout, std::move(name));
  }

  void openDataFile(int64_t index) {
    fileIndex_ = index;
    const DataFile file = storage_.file(index);
    context_ = "data file " + excerpt(file.name);
    inDataFile([&] {
      stream_ = openStream(std::make_unique<InputFile>(pathOf(file, path_)), file.byteSkip,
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

  Header header_;
  Storage storage_;
  std::string path_;
  std::string context_;
  int64_t fileIndex_ = 0;
  std::unique_ptr<DataStream> stream_;
  std::shared_ptr<MappedFile> mapped_;
};

}  // namespace

std::unique_ptr<Reader> openNrrdReader(std::unique_ptr<InputFile> file, const std::string& path) {
  NrrdHeader parsed = parseNrrdHeader(readHeaderText(*file));
  return std::make_unique<NrrdReader>(std::move(parsed), std::move(file), path);
}

std::vector<std::string> dataFilesOfNrrd(InputFile& input, const std::string& path) {
  const HeaderText text = readHeaderText(input);
  return pathsOf(parseStorage(text, parseShape(text.lines)), path);
}

Description describeNrrd(InputFile& input, const std::string& /*path*/) {
  HeaderText text = readHeaderText(input);
  NrrdHeader parsed = parseNrrdHeader(text);
  return {.header = std::move(parsed.header),
          .encoding = std::string(encodingName(parsed.storage.encoding)),
          .text = std::move(text.text)};
}

}  // namespace gput::io
