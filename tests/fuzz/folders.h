#pragma once

#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "array/teem_names.h"
#include "base/error.h"
#include "io/file/descriptor.h"
#include "io/reader.h"

// What the fuzzers of folders share.
namespace gput::io {

inline std::string makeFuzzFolder() {
  std::string folder = fmt::format("{}/gput-fuzz-{}", temporaryFolder(), getpid());
  std::filesystem::create_directory(folder);
  return folder;
}

// The image is refused with an Error, or gives a valid header and all its samples.
inline void tryImage(const std::string& name) {
  constexpr int64_t kMostBytesDecoded = 1 << 20;
  try {
    const auto reader = openReader(name, {.takesUnevenSlices = true});
    try {
      teem::checkConsistency(reader->header());
    } catch (const Error& error) {
      throw std::logic_error(error.what());
    }
    if (reader->header().byteCount() > kMostBytesDecoded) return;
    Box last = Box::whole(storedHeader(reader->description()));
    for (Range& axis : last.axes) axis.begin = axis.end - 1;
    if (reader->chunks()) reader->chunks()->readBox(last);
    reader->finish();
  } catch (const Error&) {
    // A refusal is a right result.
  }
}

inline void tryImages(const std::string& folder) {
  size_t images = 1;
  try {
    images = describeFile(folder, {.listsImages = true}).images.size();
  } catch (const Error&) {
    // It may still be read with uneven slices.
  }
  for (size_t image = 0; image < std::max<size_t>(images, 1); ++image)
    tryImage(fmt::format("{}#{}", folder, image));
}

}  // namespace gput::io
