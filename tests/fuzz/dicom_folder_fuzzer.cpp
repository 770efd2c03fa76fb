// Any bytes as a folder of files, each of which begins at a "FILE" marker: every image in it is
// refused with an Error, or gives a valid header and all its samples.

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "array/teem_names.h"
#include "base/error.h"
#include "io/file/descriptor.h"
#include "io/reader.h"

namespace gput::io {
namespace {

void tryImage(const std::string& name) {
  constexpr int64_t kMostBytesDecoded = 1 << 20;
  try {
    const auto reader = openReader(name, {.takesUnevenSlices = true});
    try {
      teem::checkConsistency(reader->header());
    } catch (const Error& error) {
      throw std::logic_error(error.what());
    }
    if (reader->header().byteCount() <= kMostBytesDecoded) reader->finish();
  } catch (const Error&) {
    // A refusal is a right result.
  }
}

void tryFolder(std::string_view contents) {
  constexpr std::string_view kMarker = "FILE";
  const std::string folder = fmt::format("{}/gput-fuzz-{}", temporaryFolder(), getpid());
  std::filesystem::create_directory(folder);
  for (int number = 0; !contents.empty(); ++number) {
    const std::string_view file = contents.substr(0, contents.find(kMarker));
    std::ofstream(fmt::format("{}/{}", folder, number), std::ios::binary) << file;
    contents.remove_prefix(std::min(contents.size(), file.size() + kMarker.size()));
  }
  size_t images = 1;
  try {
    images = describeFile(folder, {.listsImages = true}).images.size();
  } catch (const Error&) {
    // It may still be read with uneven slices.
  }
  for (size_t image = 0; image < std::max<size_t>(images, 1); ++image)
    tryImage(fmt::format("{}#{}", folder, image));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  gput::io::tryFolder({data, size});
  return 0;
}
