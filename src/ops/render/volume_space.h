#pragma once

#include <vector>

#include "array/geometry/affine_map.h"
#include "array/header.h"

namespace gput::ops {

// Converts between voxel indices and the header's own world space, for the camera. It uses the
// space directions of three axes, or else their spacings, or else unit voxels.
class VolumeSpace {
 public:
  // Throws Error if the directions lie in one plane.
  VolumeSpace(const Header& header, const std::vector<size_t>& axes);

  // Places another volume in this one's world, given the map from its indices to this one's.
  [[nodiscard]] VolumeSpace placing(VolumeSpace other, const AffineMap& toIndices) const;

  // True for a thin stack with no orientation, as from a microscope, which is best seen along z.
  [[nodiscard]] bool isFlatStack() const;

  [[nodiscard]] Vector3 indexOfPoint(const Vector3& point) const;
  [[nodiscard]] Vector3 indexOfVector(const Vector3& vector) const;

  // Converts a direction from LPS to the header's space.
  [[nodiscard]] Vector3 anatomical(const Vector3& lps) const;
  [[nodiscard]] bool isLeftHanded() const { return signs_[0] * signs_[1] < 0; }

  [[nodiscard]] std::array<Vector3, 8> corners() const;
  [[nodiscard]] Vector3 centre() const { return pointAt(0.5 * (low + high)); }
  [[nodiscard]] double smallestVoxel() const;

  // The volume's bounding box in index coordinates: half a voxel wider unless it is node-centred.
  Vector3 low{};
  Vector3 high{};

 private:
  [[nodiscard]] Vector3 pointAt(const Vector3& index) const;

  std::array<Vector3, 3> directions_{};
  Vector3 origin_{};
  Vector3 signs_{1, 1, 1};
  bool namesSides_;
};

}  // namespace gput::ops
