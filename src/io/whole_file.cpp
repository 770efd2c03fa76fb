#include "io/whole_file.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/folder.h"
#include "base/text.h"
#include "io/file/pending_output.h"
#include "io/reader.h"

namespace gput::io {
namespace {

// The first and last bytes of a file.
struct FileEnds {
  explicit FileEnds(const std::string& path) {
    constexpr std::streamoff kBytes = 16;
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamoff count = std::clamp<std::streamoff>(file.tellg(), 0, kBytes);
    first.resize(count);
    last.resize(count);
    file.seekg(-count, std::ios::end).read(last.data(), count);
    file.seekg(0).read(first.data(), count);
  }

  // A gzip stream ends with the low 32 bits of its length.
  [[nodiscard]] bool endsGzipOf(int64_t bytes) const {
    std::string length;
    for (int shift = 0; shift < 32; shift += 8) length += static_cast<char>(bytes >> shift);
    // Zeros are also what a power cut leaves.
    return static_cast<uint32_t>(bytes) != 0 && last.ends_with(length);
  }

  std::string first, last;
};

// Opening a file checks the size of raw data. Other data is decoded, unless its end shows enough.
bool hasAllSamples(const std::string& path) {
  constexpr int64_t kNiftiHeaderBytes = 352;
  const std::unique_ptr<Reader> reader = openReader(path);
  const Description& description = reader->description();
  const Words dataFiles = reader->dataFiles();
  const FileEnds ends(dataFiles.size() == 1 ? dataFiles[0] : path);
  if (description.format == "text" || description.encoding == "ascii") {
    if (!ends.last.ends_with('\n')) return false;
  }
  const int64_t bytes =
      reader->header().byteCount() + (description.format == "nifti" ? kNiftiHeaderBytes : 0);
  if (reader->mappable() || (description.encoding == "gzip" && ends.endsGzipOf(bytes))) return true;
  reader->finish();
  return true;
}

// A store gets its metadata last.
bool hasMetadata(const std::string& path) try {
  return !describeFile(path).header.axes.empty();
} catch (const Error&) {
  return false;
}

}  // namespace

bool isWholeFile(const std::string& path) {
  using namespace std::string_view_literals;
  if (hasGaps(path)) return false;
  if (!isRegularFile(path)) return findStore(path) && hasMetadata(path);
  const FileEnds ends(path);
  if (ends.first.starts_with("\x89PNG")) return ends.last.ends_with("IEND\xae\x42\x60\x82");
  if (ends.first.starts_with("GIF8")) return ends.last.ends_with("\0;"sv);
  if (ends.first.starts_with("%!PS")) return ends.last.ends_with("store\ngrestore\n");
  try {
    return hasAllSamples(path);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace gput::io
