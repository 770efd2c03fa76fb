#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "array/geometry/component_map.h"
#include "array/header.h"

namespace gput {

// Name and value. A comment's name is "#", and a key's ends in ":=".
using Field = std::pair<std::string, std::string>;

// One image of a source that holds several.
struct ImageSummary {
  std::string name;
  Header header;
  std::string trouble;  // why it cannot be read; it then has no header
};

// How a picture lies in its file, if not by rows from the top left. To set it upright, its two axes
// are swapped, and then flipped.
struct PictureTurn {
  size_t xAxis = 0;
  bool swapsAxes = false;
  bool flipsX = false;
  bool flipsY = false;

  [[nodiscard]] bool isUpright() const { return !swapsAxes && !flipsX && !flipsY; }
};

// A header as a file shows it.
struct Description {
  Header header;
  std::string format;
  std::string encoding;       // a NRRD's, such as "raw"; "png"; or a TIFF's, such as "lzw"
  std::string text;           // the lines as a NRRD has them, or would
  std::vector<Field> fields;  // with the comments and key/values, but none of storage
  bool isTransposed = false;  // the samples lie with the last axis fastest

  // Takes the components of the stored vectors or tensors to those that the header describes.
  std::optional<ComponentMap> components;
  PictureTurn turn;

  // Set in place of all else but the format, for a source of several images of which none is
  // picked.
  std::vector<ImageSummary> images;
};

}  // namespace gput
