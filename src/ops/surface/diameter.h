#pragma once

#include <cstdint>

#include "array/geometry/vector3.h"
#include "base/range.h"

namespace gput::ops {

// Finds the greatest distance between any two of many voxels, and keeps only those that could be
// one of the two.
class Diameter {
 public:
  using Voxel = std::array<int32_t, 3>;

  // The voxel size, and a box that holds all the voxels.
  struct Frame {
    const Vector3& spacings;
    const std::array<Range, 3>& box;
  };

  // Voxels must come in file order.
  void add(const Voxel& voxel, const Frame& frame);

  [[nodiscard]] double length(const Frame& frame) const;

 private:
  void keepHullsOfPlanes();
  void dropInnerVoxels(const Frame& frame);

  // Two voxels that are far apart, though perhaps not the farthest.
  [[nodiscard]] std::array<Voxel, 2> distantPair(const Vector3& spacings) const;

  std::vector<Voxel> voxels_;
  size_t prunesAt_ = 64;
};

}  // namespace gput::ops
