#pragma once

#include "ops/register/pyramid.h"

namespace gput::ops {

// The part of a scan that is not background, with a thin margin, on a coarse grid.
class Foreground {
 public:
  Foreground(Graph& graph, Pyramid& scan);

  // Returns how many points of a lattice with this spacing lie in or near the foreground.
  [[nodiscard]] double pointsAt(double spacing) const;

  // Returns the spacing of a lattice that has about `count` points there.
  [[nodiscard]] double spacingFor(int64_t count) const;

  // Returns about `count` points in the world, one at a fixed pseudo-random place in each cell of a
  // lattice. They avoid the voxels' centres, where interpolation would favour aligned grids. Points
  // that are close in the list are close in space.
  [[nodiscard]] std::vector<Vector3> scatter(int64_t count) const;

  // Of the other scan's foreground, as far as `fromOther` maps it into this scan's grid: returns
  // the share that falls on background here.
  [[nodiscard]] double shareLacking(const Foreground& other, const AffineMap& fromOther) const;

  double background = 0;  // its value: 0 or 1
  double noise = 0;       // nine tenths of the background are this close to that value
  double volume = 0;      // or its area, in 2-D
  Vector3 centre{};
  Vector3 spread{};  // the standard deviation along each axis of the world

 private:
  struct Scatterer;

  PlacedGrid grid_;
  std::vector<uint8_t> isSet_;
  std::vector<uint8_t> isSampled_;  // the same with a wider margin
  double sampledVolume_ = 0;
  Box bounds_;  // of isSampled_
};

}  // namespace gput::ops
