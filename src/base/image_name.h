#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gput {

// A file name from the command line. FILE#N selects image N, from 0, of a file with several.
struct ImageName {
  // If a file exists whose name includes the "#N", the name is not split.
  explicit ImageName(const std::string& name);

  std::string path;
  std::optional<int64_t> image;  // N, or nullopt if the name has none
};

}  // namespace gput
