#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/header.h"

namespace gput {

// Name and value. A comment's name is "#", and a key's ends in ":=".
using Field = std::pair<std::string, std::string>;

// A header as a file shows it.
struct Description {
  Header header;
  std::string format;
  std::string encoding;       // "raw", "gzip", "bzip2", "ascii" or "hex"; "png" for a PNG
  std::string text;           // the lines as the file has them; for a PNG, as a NRRD would
  std::vector<Field> fields;  // with the comments and key/values, but none of storage
};

}  // namespace gput
