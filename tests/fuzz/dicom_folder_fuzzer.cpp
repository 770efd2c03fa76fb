// Any bytes as a folder of files, each of which begins at a "FILE" marker: every image in it is
// refused with an Error, or gives a valid header and all its samples.

#include <fstream>

#include "folders.h"

namespace gput::io {
namespace {

void tryFolder(std::string_view contents) {
  constexpr std::string_view kMarker = "FILE";
  const std::string folder = makeFuzzFolder();
  for (int number = 0; !contents.empty(); ++number) {
    const std::string_view file = contents.substr(0, contents.find(kMarker));
    std::ofstream(fmt::format("{}/{}", folder, number), std::ios::binary) << file;
    contents.remove_prefix(std::min(contents.size(), file.size() + kMarker.size()));
  }
  tryImages(folder);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  gput::io::tryFolder({data, size});
  return 0;
}
