#include "io/losses.h"

#include <fmt/core.h>

#include <algorithm>

namespace gput::io {

Words noteLosses(std::string_view format, const Header& header, bool holdsNames) {
  const auto anyKey = [&](const std::string& pattern) {
    return std::ranges::any_of(
        header.keyValues, [&](const auto& pair) { return matchesPattern(pair.first, pattern); });
  };
  Words lost;
  if (anyKey("DWMRI_*")) lost.emplace_back("diffusion gradients");
  if (!holdsNames && anyKey("Segment[0-9]*_Name")) lost.emplace_back("names of the segments");
  if (lost.empty()) return {};
  return {fmt::format("{} cannot hold the {}; a .nrrd can", format, join(lost, " and "))};
}

}  // namespace gput::io
