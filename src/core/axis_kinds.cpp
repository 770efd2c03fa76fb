#include "core/axis_kinds.h"

#include <algorithm>
#include <cmath>

namespace gput {
namespace {

bool hasDirection(const Axis& axis) { return !axis.direction.empty(); }

bool isOfSpace(const Axis& axis) { return axis.kind == "domain" || axis.kind == "space"; }

}  // namespace

bool isDeclaredChannel(const Header& header, size_t axis) {
  const Axis& own = header.axes[axis];
  if (!own.kind.empty() && !isOfSpace(own)) return true;
  return !hasDirection(own) && std::ranges::any_of(header.axes, hasDirection);
}

bool looksLikeChannelsFirst(const Header& header, size_t spatialAxes) {
  const std::vector<Axis>& axes = header.axes;
  const auto isDescribed = [](const Axis& axis) {
    return !axis.kind.empty() || hasDirection(axis);
  };
  const bool isSpacedAsSeries =
      axes.size() > 3 && !std::isnan(axes[0].spacing) && std::isnan(axes[3].spacing);
  // As `join -a 0 -incr` leaves the stacks of two channels.
  const bool precedesVolume =
      axes.size() > 3 && !isDescribed(axes[0]) && std::all_of(&axes[1], &axes[3] + 1, isOfSpace);
  return axes.size() > spatialAxes && axes[0].size >= 2 && axes[0].size <= 4 &&
         (precedesVolume || (std::ranges::none_of(axes, isDescribed) && !isSpacedAsSeries));
}

std::vector<size_t> declaredAxes(const Header& header, bool channels) {
  std::vector<size_t> axes;
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    if (isDeclaredChannel(header, axis) == channels) axes.push_back(axis);
  }
  return axes;
}

size_t frameAxis(const Header& header) {
  const size_t last = header.axes.size() - 1;
  if (isDeclaredChannel(header, last) || declaredAxes(header, false).size() != 2) return last;
  size_t series = last;
  for (const size_t axis : declaredAxes(header, true)) {
    if (!header.axes[axis].kind.ends_with("color")) series = axis;
  }
  return series;
}

}  // namespace gput
