#include "io/losses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gput::io {

Words noteLosses(std::string_view format, const Header& header, Holdings held) {
  const auto anyAxis = [&](auto has) { return std::ranges::any_of(header.axes, has); };
  const auto anyKey = [&](const std::string& pattern) {
    return std::ranges::any_of(
        header.keyValues, [&](const auto& pair) { return matchesPattern(pair.first, pattern); });
  };
  const bool isOriented = anyAxis([](const Axis& axis) { return !axis.direction.empty(); });
  Words lost;
  if (!held.spacings && anyAxis([](const Axis& axis) { return axis.worldStep() > 0; })) {
    lost.emplace_back("spacing");
  }
  if (!held.space && isOriented) lost.emplace_back("orientation");
  if (anyAxis([](const Axis& axis) { return axis.isReversed(); })) {
    lost.emplace_back("reversal of an axis");
  }
  if (!(held.space && isOriented) && !header.origin.empty()) lost.emplace_back("origin");
  if (!held.axisMins && anyAxis([](const Axis& axis) { return std::abs(axis.min) > 0; })) {
    lost.emplace_back("axis mins");
  }
  if (!header.measurementFrame.empty()) lost.emplace_back("measurement frame");
  if (anyKey("DWMRI_*")) lost.emplace_back("diffusion gradients");
  if (anyKey("Segment[0-9]*_Name")) lost.emplace_back("names of the segments");
  if (lost.empty()) return {};
  const std::string last = lost.back();
  lost.pop_back();
  return {fmt::format("{} cannot hold the {}{}{}; a .nrrd can", format, join(lost, ", "),
                      lost.empty() ? "" : " and ", last)};
}

}  // namespace gput::io
