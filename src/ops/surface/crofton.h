#pragma once

#include "array/geometry/vector3.h"
#include "kernels/surface/surface.h"

namespace gput::ops {

// The Crofton formula: a surface's area follows from how often lines cross it, averaged over their
// directions. On cubic voxels the directions and weights are ITK's. On others, a step takes several
// of the finer voxels, so that the directions stay evenly spread.
class Crofton {
 public:
  using Exits = std::array<int64_t, DIRECTION_CLASSES>;

  // An axis of size 1 has no direction, so that a picture gets the length of its outline.
  Crofton(const Vector3& sizes, const Vector3& spacings);

  // The longest step along each axis, in voxels, and at least 1.
  [[nodiscard]] std::array<int32_t, 3> reach() const;

  [[nodiscard]] Directions directionsIn(const NumberSlab& slab) const;

  // From the number of steps of each class that leave the region.
  [[nodiscard]] double area(const Exits& exits) const;

 private:
  struct Class {
    std::array<int32_t, 3> step{};
    double areaOfExit = 0;

    // Its step is `repeats` steps of the class `finer`, and one along a coarser axis.
    size_t finer = 0;
    int32_t repeats = 1;
  };

  [[nodiscard]] double areaOfFaces(const Exits& counts) const;

  Vector3 spacings_;
  double voxel_ = 1;  // its volume, or in a picture its area
  std::array<Class, DIRECTION_CLASSES> classes_;
};

}  // namespace gput::ops
