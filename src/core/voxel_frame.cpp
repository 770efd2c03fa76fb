#include "core/voxel_frame.h"

#include <algorithm>

namespace gput {

VoxelFrame::VoxelFrame(const Header& grid) {
  const size_t axes = grid.axes.size();
  const bool isInSpace =
      std::ranges::none_of(grid.axes, [](const Axis& axis) { return axis.direction.empty(); });
  const auto take = [](const std::vector<double>& from, Vector3& to) {
    std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
  };
  if (isInSpace) take(grid.origin, origin_);
  for (size_t i = 0; i < axes; ++i) {
    const Axis& axis = grid.axes[i];
    if (isInSpace) {
      take(axis.direction, steps_[i]);
      continue;
    }
    const double step = axis.worldStep() > 0 ? axis.worldStep() : 1;
    steps_[i][i] = axis.spacing < 0 || axis.max < axis.min ? -step : step;
    if (std::isnan(axis.min)) continue;
    origin_[i] = axis.min + (axis.centering == Centering::Node ? 0 : steps_[i][i] / 2);
  }
  const Vector3 area = cross(steps_[0], steps_[1]);
  volume_ = axes == 3 ? std::abs(dot(area, steps_[2])) : length(axes == 2 ? area : steps_[0]);
  for (size_t i = isInSpace ? grid.spaceDimension : axes; i < 3; ++i) origin_[i] = kUnset;
}

}  // namespace gput
