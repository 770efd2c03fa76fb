#include "cmds/shared/axis_roles.h"

#include <fmt/core.h>

#include "core/axis_kinds.h"
#include "core/text.h"

namespace gput::cmds {

Option AxisRoles::option() {
  return {
      "--channel-axis",
      "AXIS",
      fmt::format(
          "The axis that holds channels, or none. Default: any whose kind is not spatial or whose "
          "direction is none, or a first axis of size 2 to 4 in an array of {} or more axes with "
          "no kinds or "
          "directions.",
          leastSpatialAxes_ + 1),
      [this](const Words& words) {
        channelAxis_ =
            lowercase(words[0]) == "none" ? kNone : parseInteger(words[0], 0, kMaxAxes - 1);
      },
      {"none"}};
}

bool AxisRoles::isChannel(const Header& header, size_t axis) const {
  if (channelAxis_) {
    return *channelAxis_ != kNone && &header.axisAt(*channelAxis_) == &header.axes[axis];
  }
  return isDeclaredChannel(header, axis) ||
         (axis == 0 && looksLikeChannelsFirst(header, leastSpatialAxes_));
}

std::vector<size_t> AxisRoles::spatialAxes(const Header& header) const {
  std::vector<size_t> spatial;
  for (size_t axis = 0; axis < header.axes.size() && spatial.size() < 3; ++axis) {
    if (!isChannel(header, axis)) spatial.push_back(axis);
  }
  return spatial;
}

}  // namespace gput::cmds
