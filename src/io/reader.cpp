#include "io/reader.h"

#include <stdexcept>

#include "base/image_name.h"
#include "io/file/input_file.h"
#include "io/foreign.h"
#include "io/formats/nifti/nifti.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/table.h"
#include "io/messages.h"

namespace gput::io {
namespace {

const Format& recognize(BufferedSource& input, const std::string& path) {
  for (const Format& format : formats()) {
    if (format.recognizes != nullptr && format.recognizes(input)) return format;
  }
  const std::string_view start = input.peekText(4);
  if (start.empty()) {
    throw Error("{}", path == "-" ? "it is empty; name a file with -i, or see whether the command "
                                    "before this one failed"
                                  : "the file is empty");
  }
  refuseForeignFile(input, path);
  throw Error("not a NRRD, NIfTI, TIFF, .npy, PNG, PGM, PPM or VTK file, nor a table of numbers{}",
              start.starts_with("\x1f\x8b")
                  ? "; it is gzip, so unpack it, or name the .nhdr that describes it"
                  : "");
}

// The file that has an array's header, and its format.
struct Opened {
  Opened(const ImageName& name, ReadChoice choice)
      : path(headerOfNiftiPair(name.path).value_or(name.path)) {
    refuseForeignFolder(path);
    file = std::make_unique<InputFile>(path);
    choice.image = name.image;
    file->choice = choice;
    format = &recognize(*file, path);
    if (!format->holdsSeveralImages) checkImageNumber(choice, 1);
  }

  std::string path;
  std::unique_ptr<InputFile> file;
  const Format* format;
};

// Names the file in errors, and holds its caller to the size of the array.
class NamedReader : public Reader {
 public:
  NamedReader(std::unique_ptr<Reader> reader, std::string name)
      : reader_(std::move(reader)), name_(std::move(name)), unread_(header().byteCount()) {}

  [[nodiscard]] const Header& header() const final { return reader_->header(); }
  [[nodiscard]] std::shared_ptr<MappedFile> mappable() const final { return reader_->mappable(); }

  [[nodiscard]] bool isTransposed() const final { return reader_->isTransposed(); }
  [[nodiscard]] std::optional<ComponentMap> components() const final {
    return reader_->components();
  }
  [[nodiscard]] PictureTurn turn() const final { return reader_->turn(); }
  [[nodiscard]] std::vector<std::string> dataFiles() const final { return reader_->dataFiles(); }

  void allowMemory(int64_t bytes) final { reader_->allowMemory(bytes); }

  void read(Bytes samples) final {
    unread_ -= std::ssize(samples);
    if (unread_ < 0) throw std::logic_error("read beyond the last sample");
    inContext(name_, [&] { reader_->read(samples); });
  }

  // A caller that stops early, as a crop does, still gets the checksums verified.
  void finish() final {
    constexpr int64_t kPiece = 1 << 20;
    Scratch discarded;
    while (unread_ > 0 && !mappable()) read(discarded.reserve(std::min(unread_, kPiece)));
    inContext(name_, [&] { reader_->finish(); });
  }

 private:
  std::unique_ptr<Reader> reader_;
  std::string name_;
  int64_t unread_;
};

}  // namespace

std::unique_ptr<Reader> openReader(const std::string& path, const ReadChoice& choice) {
  const std::string name = inputName(path);
  return inContext(name, [&] {
    Opened opened(ImageName(path), choice);
    return std::make_unique<NamedReader>(
        opened.format->openReader(std::move(opened.file), opened.path), name);
  });
}

Description describeFile(const std::string& path, const ReadChoice& choice) {
  return inContext(inputName(path), [&] {
    const Opened opened(ImageName(path), choice);
    Description description = opened.format->describe(*opened.file, opened.path);
    description.format = opened.format->name;
    if (description.images.empty()) description.fields = describeFields(description.header);
    return description;
  });
}

Description describeArray(const Header& header) {
  Description description{header, "nrrd", "raw", "", describeFields(header)};
  for (const Field& field : description.fields) description.text += formatLine(field) + '\n';
  return description;
}

std::vector<std::string> dataFilesOf(const std::string& path) {
  try {
    const ImageName name(path);
    const Opened opened(name, {});
    const auto list = opened.format->dataFilesRead;
    Words files = list != nullptr ? list(*opened.file, opened.path) : Words();
    if (opened.path != name.path) files.push_back(opened.path);
    return files;
  } catch (const Error&) {
    return {};
  }
}

std::string inputName(const std::string& path) { return path == "-" ? kStandardInputName : path; }

}  // namespace gput::io
