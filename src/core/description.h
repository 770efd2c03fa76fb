#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/component_map.h"
#include "core/header.h"

namespace gput {

// Name and value. A comment's name is "#", and a key's ends in ":=".
using Field = std::pair<std::string, std::string>;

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
};

}  // namespace gput
