#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gput {

// A file as the user names it. FILE#N picks image N, from 0, of a source that holds several.
struct ImageName {
  // A file that really has the whole name wins.
  explicit ImageName(const std::string& name);

  std::string path;
  std::optional<int64_t> image;
};

}  // namespace gput
