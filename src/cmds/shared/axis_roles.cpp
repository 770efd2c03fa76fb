#include "cmds/shared/axis_roles.h"

#include <algorithm>

#include "core/text.h"

namespace gput::cmds {

Option AxisRoles::option() {
  return {"--channel-axis",
          "AXIS",
          "The axis that holds channels, or none. Default: any whose kind is not spatial or whose "
          "direction is none, or a first axis of size 2 to 4 in a 3-D array with no kinds or "
          "directions.",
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
  const auto& axes = header.axes;
  const Axis& own = axes[axis];
  if (!own.kind.empty() && own.kind != "domain" && own.kind != "space") return true;
  if (std::ranges::any_of(axes, [](const Axis& any) { return !any.direction.empty(); })) {
    return own.direction.empty();
  }
  const bool hasKinds =
      std::ranges::any_of(axes, [](const Axis& any) { return !any.kind.empty(); });
  return axis == 0 && axes.size() == 3 && !hasKinds && own.size >= 2 && own.size <= 4;
}

std::vector<size_t> AxisRoles::spatialAxes(const Header& header) const {
  std::vector<size_t> spatial;
  for (size_t axis = 0; axis < header.axes.size() && spatial.size() < 3; ++axis) {
    if (!isChannel(header, axis)) spatial.push_back(axis);
  }
  return spatial;
}

}  // namespace gput::cmds
