#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "array/geometry/component_map.h"
#include "array/header.h"

namespace gput {

// A header line's name and value. A comment's name is "#", and a key/value's name ends in ":=".
using Field = std::pair<std::string, std::string>;

// One image of a file that holds several, such as a multi-position OME-TIFF.
struct ImageSummary {
  std::string name;
  Header header;
  std::string trouble;  // why it cannot be read, or "" if it can and `header` is valid

  // Free text that helps to choose, but could name a patient, so that only `head` shows it.
  std::string description;
};

// The orientation of a 2-D image that is not stored in rows from the top left, as TIFF's tag gives
// it. To set it upright, swap axes `xAxis` and `xAxis` + 1 if asked, and then flip them.
struct PictureTurn {
  size_t xAxis = 0;
  bool swapsAxes = false;
  bool flipsX = false;
  bool flipsY = false;

  [[nodiscard]] bool isUpright() const { return !swapsAxes && !flipsX && !flipsY; }
};

// All that a reader learns from a file's header: the array's Header, and how it is stored.
struct Description {
  Header header;
  std::string format;
  std::string encoding;       // a NRRD's, such as "raw"; "png"; or a TIFF's, such as "lzw"
  std::string text;           // the header's lines, as a NRRD has them or would have
  std::vector<Field> fields;  // those lines parsed, without the ones about storage
  bool isTransposed = false;  // true if the file stores the last axis fastest

  // Converts stored vectors or tensors to the order and frame of `header`. nullopt if they agree.
  std::optional<ComponentMap> components;
  PictureTurn turn;

  // If the slices are unevenly spaced: where each truly lies on the last spatial axis, in steps of
  // the header's grid. The first is at 0, and the last at the last index.
  std::vector<double> slicePositions;

  // True for a folder of chunks, which may be far larger than memory and TMPDIR.
  bool isStore = false;

  // The paths of the other levels of its pyramid, from the finest. Empty if a level was named.
  std::vector<std::string> coarserLevels;

  // Lists the images if the file has several and none is selected. Only `format` is then also set.
  std::vector<ImageSummary> images;
};

}  // namespace gput
