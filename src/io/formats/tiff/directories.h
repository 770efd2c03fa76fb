#pragma once

#include <bit>
#include <functional>

#include "io/formats/tiff/stack.h"

namespace gput::io {

struct TiffTag {
  uint16_t number;
  TIFFDataType type;
  std::vector<int64_t> values;  // two for each rational; with none, the tag is left out
};

TiffTag rationalTag(uint16_t number, std::span<const double> values);

// The parts of a TIFF that are not pixels. Its strips lie back to back from kFirstStrip on, as
// ImageJ requires, and the directories follow them. libtiff would put one after each page, and
// cannot write to a pipe.
struct Directories {
  static constexpr int64_t kFirstStrip = 16;

  PixelFormat format;
  uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  bool isDeflated = false;
  int64_t pageCount = 1;
  int64_t rowsInStrip = 1;
  std::string description;
  std::array<double, 2> resolution{1, 1};
  uint16_t resolutionUnit = RESUNIT_NONE;
  std::endian byteOrder = std::endian::native;

  // Further tags, for every page and for the first alone.
  std::vector<TiffTag> pageTags;
  std::vector<TiffTag> firstPageTags;

  // Where each strip of each page ends. Uncompressed pages are one strip each, and need no list.
  std::vector<int64_t> stripEnds;

  // Returns the file header, which is that of a BigTIFF if the file will be over 4 GiB.
  [[nodiscard]] std::string start() const;

  // Writes the directories, which follow the strips.
  void writeRest(const std::function<void(ConstBytes)>& write) const;
};

}  // namespace gput::io
