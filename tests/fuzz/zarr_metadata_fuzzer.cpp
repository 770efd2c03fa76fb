// Any bytes as a Zarr store. Each file begins with "FILE" and a letter that picks its path.

#include <array>
#include <fstream>

#include "folders.h"
#include "io/formats/zarr/replacement.h"

namespace gput::io {
namespace {

// zarr_seeds.py has the same list.
constexpr std::array kPaths{"zarr.json", ".zattrs",     ".zarray",       "0/zarr.json", "0/.zarray",
                            "0/.zattrs", "1/zarr.json", "0/0/zarr.json", "0/0/.zarray", "c/0/0",
                            "0.0",       "0/c/0/0/0",   "0/0.0.0"};

void tryStore(std::string_view contents) {
  constexpr std::string_view kMarker = "FILE";
  const std::filesystem::path folder = makeFuzzFolder();
  while (!contents.empty()) {
    const std::string_view file = contents.substr(0, contents.find(kMarker));
    contents.remove_prefix(std::min(contents.size(), file.size() + kMarker.size()));
    if (file.empty()) continue;
    const std::filesystem::path path = folder / kPaths.at(uint8_t(file[0] - 'a') % kPaths.size());
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << file.substr(1);
  }
  tryImages(folder);
  tryImage(folder / "1");
  try {
    zarr::checkReplaceable(folder);
  } catch (const Error&) {
    // A refusal is a right result.
  }
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gput::io

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  gput::io::tryStore({data, size});
  return 0;
}
