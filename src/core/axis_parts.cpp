#include "core/axis_parts.h"

#include <algorithm>

#include "core/axis_kinds.h"
#include "core/axis_roles.h"
#include "core/length.h"
#include "core/orientation.h"
#include "core/text.h"

namespace gput {

AxisParts::AxisParts(const Header& header, size_t leastSpatialAxes) {
  const AxisRoles roles{leastSpatialAxes};
  space = roles.spatialAxes(header);
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    if (std::ranges::count(space, axis) > 0) continue;
    const Axis& own = header.axes[axis];
    const Words kindsOfSeries{"", "domain", "space", "time", "list", "stub", "scalar"};
    const bool holdsChannels = own.label == kChannelLabel ||
                               std::ranges::count(kindsOfSeries, own.kind) == 0 ||
                               (axis == 0 && looksLikeChannelsFirst(header, leastSpatialAxes));
    (holdsChannels ? channels : series).push_back(axis);
  }
  std::ranges::stable_sort(series, {}, [&](size_t axis) { return !isTime(header.axes[axis]); });
}

bool isColour(const Axis& axis) {
  const Words kinds{"RGB-color", "RGBA-color", "3-color", "4-color"};
  return std::ranges::count(kinds, axis.kind) > 0;
}

bool isTime(const Axis& axis) { return axis.kind == "time" || axis.label == kTimeLabel; }

std::string spatialUnit(const Header& header, size_t axis) {
  const std::string& unit = unitOf(header, axis);
  return unit.empty() && namesSides(header) ? "mm" : shortUnit(unit);
}

}  // namespace gput
