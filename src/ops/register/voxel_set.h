#pragma once

#include "ops/register/pyramid.h"

namespace gput::ops {

inline Vector3 inDoubles(const Sizes3& at) {
  return {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])};
}

// Calls `visit` with the number and the indices of each voxel of a grid.
template <class Visitor>
void forEachVoxel(const Sizes3& sizes, const Visitor& visit) {
  size_t number = 0;
  for (int64_t z = 0; z < sizes[2]; ++z) {
    for (int64_t y = 0; y < sizes[1]; ++y) {
      for (int64_t x = 0; x < sizes[0]; ++x) visit(number++, Sizes3{x, y, z});
    }
  }
}

// A part of a scan, as voxels of a coarse grid on the host, from which points can be drawn.
class VoxelSet {
 public:
  VoxelSet() = default;

  // `isSet` has a 0 or a 1 for each voxel, and at least one 1.
  VoxelSet(const PlacedGrid& grid, std::vector<uint8_t> isSet);

  // Returns how many points of a lattice with this spacing lie in it, and the reverse.
  [[nodiscard]] double pointsAt(double spacing) const;
  [[nodiscard]] double spacingFor(int64_t count) const;

  // Returns about `count` points in the world, one at a fixed pseudo-random place in each cell of a
  // lattice. They avoid the voxels' centres, where interpolation would favour aligned grids. Points
  // that are close in the list are close in space.
  [[nodiscard]] std::vector<Vector3> scatter(int64_t count) const;

  // Returns whether a point in the world is in it, or nothing if that is outside its grid.
  [[nodiscard]] std::optional<bool> holds(const Vector3& point) const;

  // Of the other set, as far as `fromOther` maps it into this one's grid: returns the share that
  // this one lacks.
  [[nodiscard]] double shareLacking(const VoxelSet& other, const AffineMap& fromOther) const;

  double volume = 0;  // or its area, in 2-D
  Vector3 centre{};
  Vector3 spread{};  // the standard deviation along each axis of the world

 private:
  struct Scatterer;

  PlacedGrid grid_{};
  AffineMap toVoxels_;
  std::vector<uint8_t> isSet_;
  Box bounds_;
};

}  // namespace gput::ops
