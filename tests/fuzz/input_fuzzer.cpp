// Any bytes as an input file: they are refused with an Error, or give a header that can be written
// and read back unchanged. The same binary serves several formats, each from its own seeds.

#include <sys/mman.h>
#include <zlib.h>

#include <algorithm>
#include <stdexcept>

#include "base/error.h"
#include "io/file/descriptor.h"
#include "io/file/input_file.h"
#include "io/formats/metaimage/fields.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/nrrd/header_lines.h"
#include "io/reader.h"
#include "io/writer.h"

namespace gput::io {
namespace {

constexpr int64_t kMostBytesDecoded = 1 << 20;
constexpr int64_t kMostBytesWritten = 256;

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents) : file_(memfd_create("input", 0)) {
    file_.write(bytesOf(contents));
  }
  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", file_.number()); }

 private:
  Descriptor file_;
};

// Otherwise nearly every mutation of a PNG would stop at its first checksum.
void mendChunkChecksums(std::string& png) {
  for (size_t start = 8; start + 12 <= png.size();) {
    size_t length = 0;
    for (size_t i = 0; i < 4; ++i) length = length << 8 | static_cast<uint8_t>(png[start + i]);
    if (length > png.size() - start - 12) return;
    const uLong checksum = crc32_z(0, cPointer(bytesOf(png)) + start + 4, length + 4);
    start += length + 12;
    for (size_t i = 0; i < 4; ++i) png[start - 1 - i] = static_cast<char>(checksum >> 8 * i);
  }
}

Header rewritten(const Header& header) {
  const std::string text = formatHeader(header, {{"encoding", "ascii"}});
  try {
    return describeFile(MemoryFile(text).path()).header;
  } catch (const Error& error) {
    throw std::logic_error(fmt::format("{}, in what was written:\n{}", error.what(), text));
  }
}

void checkRewriting(const Header& header) {
  // The first writing may tidy text, such as a line break in a label.
  const Header once = rewritten(header);
  const std::string before = formatHeader(once, {});
  const std::string after = formatHeader(rewritten(once), {});
  if (before != after || once.shapeText() != header.shapeText()) {
    throw std::logic_error(fmt::format("writing changed\n{}into\n{}", before, after));
  }
}

// Through a name under /proc, which is written in place.
void checkWriting(const Format& format, const Header& header, ConstBytes samples) {
  if (!format.adapt(header, {}).holds(header.type)) return;
  const MemoryFile file("");
  format.notes(header);
  Writer writer(file.path(), header, {.format = &format});
  writer.write(samples);
  writer.complete();
  try {
    Scratch found;
    const auto reader = openReader(file.path());
    const Bytes again = found.reserve(reader->header().byteCount());
    reader->read(again);
    if (!std::ranges::equal(again, samples)) throw Error("the samples changed");
  } catch (const Error& error) {
    throw std::logic_error(
        fmt::format("{}, in the {} that was written", error.what(), format.name));
  }
}

// A mutated name could be that of any file on this machine.
bool namesDataFile(const std::string& path, const std::string& format) {
  InputFile file(path);
  if (format == "metaimage") return !MetaFields(file).hasLocalData();
  return startsLikeNrrd(file) && readHeaderText(file).lines.field("data file");
}

void tryInput(std::string contents) {
  if (contents.starts_with("\x89PNG")) mendChunkChecksums(contents);
  const MemoryFile file(contents);
  const Description description = describeFile(file.path());
  const Header& header = description.header;
  checkRewriting(header);
  if (namesDataFile(file.path(), description.format)) return;
  const auto reader = openReader(file.path());
  if (header.byteCount() > kMostBytesDecoded) return;
  Scratch samples;
  reader->read(samples.reserve(header.byteCount()));
  reader->finish();
  if (header.byteCount() > kMostBytesWritten) return;
  for (const char* const name : {"nifti", "tiff", "npy", "metaimage"}) {
    checkWriting(*parseFormat(name), header, samples.reserve(header.byteCount()));
  }
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    gput::io::tryInput({data, size});
  } catch (const gput::Error&) {
    // A refusal is a right result.
  }
  return 0;
}
