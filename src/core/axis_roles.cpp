#include "core/axis_roles.h"

#include "core/axis_kinds.h"

namespace gput {

bool AxisRoles::isChannel(const Header& header, size_t axis) const {
  if (channelAxis) {
    return *channelAxis != kNone && &header.axisAt(*channelAxis) == &header.axes[axis];
  }
  return isDeclaredChannel(header, axis) ||
         (axis == 0 && looksLikeChannelsFirst(header, leastSpatialAxes));
}

std::vector<size_t> AxisRoles::spatialAxes(const Header& header) const {
  std::vector<size_t> spatial;
  for (size_t axis = 0; axis < header.axes.size() && spatial.size() < 3; ++axis) {
    if (!isChannel(header, axis)) spatial.push_back(axis);
  }
  return spatial;
}

}  // namespace gput
