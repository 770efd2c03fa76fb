#pragma once

#include <array>
#include <string>
#include <vector>

#include "array/values/colour_table.h"
#include "io/formats/tiff/tiff_file.h"

namespace gput::io {

// The two private tags in which ImageJ keeps labels and LUTs, as the file stores them.
struct ImageJTags {
  static constexpr uint16_t kByteCountsTag = 50838;
  static constexpr uint16_t kContentsTag = 50839;

  std::vector<int64_t> byteCounts;
  std::string contents;
};

// The tags of an image's first page, which apply to all its pages.
struct FirstTags {
  std::string description;
  std::string compression;

  // Describes the decoded samples, so it is RGB for JPEG's YCbCr.
  uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  uint16_t firstExtraSample = EXTRASAMPLE_UNSPECIFIED;
  ColourTable colourMap;

  // The three coefficients, and the black and white of each component.
  std::vector<double> yCbCr;

  uint16_t orientation = ORIENTATION_TOPLEFT;
  std::array<double, 2> resolution{};  // pixels in a unit, or 0
  std::string resolutionUnit;
  int64_t metamorphPlanes = 0;
  ImageJTags imageJ;
};

// Reads the tags of the current directory.
FirstTags firstTagsOf(const TiffFile& file);

// Returns a hash of the tags that decide how samples are displayed, for grouping pages.
size_t hashOfAppearance(const TiffFile& file);

}  // namespace gput::io
