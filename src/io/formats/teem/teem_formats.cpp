#include "io/formats/teem/teem_formats.h"

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "io/as_unu.h"
#include "io/formats/teem/teem_process.h"
#include "io/formats/teem/text_table.h"
#include "io/picture.h"
#include "io/writer.h"

namespace gput::io {
namespace {

TeemFile convert(const TeemFile& file, const std::string& format, const std::string& encoding) {
  return runTeem({"save", "-f", format, "-e", encoding, "-i", file.path()}, {file.number()})
      .printed;
}

void copyAsItIs(BufferedSource& input, const TeemFile& copy) {
  input.drainInto([&](ConstBytes piece) { copy.write(piece); });
}

// Teem wants the magic on a line of its own.
void copyPnm(BufferedSource& input, const TeemFile& copy) {
  const std::string_view start = input.peekText(3);
  if (start[2] == ' ' || start[2] == '\t') {
    copy.write(bytesOf(fmt::format("{}\n", start.substr(0, 2))));
    input.consume(3);
  }
  copyAsItIs(input, copy);
}

std::unique_ptr<Reader> readByTeem(const TeemFile& copy) {
  try {
    return convert(copy, "nrrd", "raw").readArray();
  } catch (const UsageError& error) {
    // Teem reads a file as it parses the arguments.
    throw Error("{}", error.what());
  }
}

template <void (*Copy)(BufferedSource&, const TeemFile&)>
std::unique_ptr<Reader> readThroughTeem(BufferedSource& input) {
  const TeemFile copy;
  Copy(input, copy);
  return readByTeem(copy);
}

// Teem reads floats, so of a table that needs more it gives only the header.
std::unique_ptr<Reader> readTextTable(BufferedSource& input) {
  const TeemFile copy;
  const SampleType type = copyTextTable(input, copy);
  std::unique_ptr<Reader> floats = readByTeem(copy);
  if (type == SampleType::Float || isAsUnu()) return floats;
  Header header = floats->header();
  header.type = type;
  return readCopiedTable(copy, header);
}

class TeemWriter : public Writer {
 public:
  TeemWriter(const std::string& path, const Header& header, const WriteOptions& options)
      : format_(options.format->name), isAscii_(options.compression.encoding == Encoding::Ascii) {
    if (!options.format->isText) checkEncoding(options, {Encoding::Raw, Encoding::Ascii});
    checkTeemCanHold(header.byteCount());
    file_ = std::make_shared<OutputFile>(path);
    array_.writeHeader(header);
  }

  void write(ConstBytes samples) override { array_.write(samples); }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    convert(array_, format_, isAscii_ ? "ascii" : "raw").copyTo(*file_);
    file_->complete();
    return {file_};
  }

 private:
  std::string format_;
  bool isAscii_;
  std::shared_ptr<OutputFile> file_;
  TeemFile array_;
};

Format writtenByTeem(Format format) {
  format.openWriter = [](const std::string& path, const Header& header,
                         const WriteOptions& options) -> std::unique_ptr<Writer> {
    return std::make_unique<TeemWriter>(path, header, options);
  };
  return format;
}

template <std::unique_ptr<Reader> (*Read)(BufferedSource&)>
Format readAndWrittenByTeem(Format format) {
  format.openReader = [](std::unique_ptr<InputFile> file, const std::string&) {
    return Read(*file);
  };
  format.describe = [](InputFile& input, const std::string&) {
    return describeArray(Read(input)->header());
  };
  return writtenByTeem(std::move(format));
}

// Whether it has `axes` axes, or before them one more of such a size.
bool hasShape(const Header& header, size_t axes, std::initializer_list<int64_t> channels) {
  return header.axes.size() == axes ||
         (header.axes.size() == axes + 1 && std::ranges::count(channels, header.axes[0].size) > 0);
}

std::string objectUnless(bool fits, std::string_view holds, const Header& header) {
  if (fits) return {};
  return fmt::format("{}, not {} of {}; write a .nrrd", holds, header.shapeText(),
                     shortName(header.type));
}

std::string objectToPicture(const Header& header, std::initializer_list<int64_t> channels,
                            std::string_view holds) {
  return hasShape(header, 2, channels) ? objectToColours(header)
                                       : objectUnless(false, holds, header);
}

bool isByte(SampleType type) { return type == SampleType::UChar; }

}  // namespace

Format pnmFormat() {
  return readAndWrittenByTeem<readThroughTeem<copyPnm>>(
      {.name = "pnm",
       .suffixes = {".pgm", ".ppm"},
       .isPicture = true,
       .recognizes =
           [](BufferedSource& input) {
             const std::string_view start = input.peekText(3);
             return start.size() >= 3 &&
                    matchesPattern(std::string(start.substr(0, 2)), "P[2356]") && isBlank(start[2]);
           },
       .holdsType = isByte,
       .objectToShape =
           [](const Header& header) {
             return objectToPicture(header, {1, 3}, "a PGM or PPM is WxH or 3xWxH");
           }});
}

Format vtkFormat() {
  return readAndWrittenByTeem<readThroughTeem<copyAsItIs>>(
      {.name = "vtk",
       .suffixes = {".vtk"},
       .recognizes =
           [](BufferedSource& input) {
             constexpr std::string_view kMagic = "# vtk DataFile";
             return input.peekText(kMagic.size()).starts_with(kMagic);
           },
       .objectToShape =
           [](const Header& header) {
             const bool isLong = sizeOf(header.type) == 8 && !isFloating(header.type);
             return objectUnless(
                 hasShape(header, 3, {3, 9}) && !isLong,
                 "a VTK file is a volume with 1, 3 or 9 channels and no 64-bit integers", header);
           }});
}

Format epsFormat() {
  return writtenByTeem(
      {.name = "eps",
       .suffixes = {".eps"},
       .isPicture = true,
       .isText = true,
       .holdsType = isByte,
       .objectToShape = [](const Header& header) {
         return objectToPicture(header, {1, 3, 4}, "an EPS picture is WxH, 3xWxH or 4xWxH");
       }});
}

Format textFormat() {
  Format format = readAndWrittenByTeem<readTextTable>(
      {.name = "text",
       .suffixes = {".txt", ".text", ".ascii"},
       .isText = true,
       .recognizes = startsLikeTextTable,
       .objectToShape = [](const Header& header) {
         return objectUnless(header.axes.size() <= 2, "a text table has one or two axes", header);
       }});
  format.openWriter = [](const std::string& path, const Header& header,
                         const WriteOptions& options) -> std::unique_ptr<Writer> {
    if (!isAsUnu()) return openTableWriter(path, header);
    return std::make_unique<TeemWriter>(path, header, options);
  };
  return format;
}

}  // namespace gput::io
