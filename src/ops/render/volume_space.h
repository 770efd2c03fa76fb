#pragma once

#include <vector>

#include "array/geometry/vector3.h"
#include "array/header.h"

namespace gput::ops {

// Where three axes of an array lie in the world: by their space directions, else their spacings,
// else as unit voxels.
class VolumeSpace {
 public:
  // Throws Error when the directions span no volume.
  VolumeSpace(const Header& header, const std::vector<size_t>& axes);

  [[nodiscard]] Vector3 indexOfPoint(const Vector3& point) const;
  [[nodiscard]] Vector3 indexOfVector(const Vector3& vector) const;

  // The world's form of a direction given as left, posterior and superior.
  [[nodiscard]] Vector3 anatomical(const Vector3& lps) const;
  [[nodiscard]] bool isLeftHanded() const { return signs_[0] * signs_[1] < 0; }

  [[nodiscard]] std::array<Vector3, 8> corners() const;
  [[nodiscard]] Vector3 centre() const { return pointAt(0.5 * (low + high)); }
  [[nodiscard]] double smallestVoxel() const;

  // The volume's extent in index space, which depends on its centering.
  Vector3 low{};
  Vector3 high{};

 private:
  [[nodiscard]] Vector3 pointAt(const Vector3& index) const;

  std::array<Vector3, 3> directions_{};
  Vector3 origin_{};
  Vector3 signs_{1, 1, 1};
};

}  // namespace gput::ops
