#pragma once

#include <array>

#include "array/geometry/affine_map.h"
#include "base/range.h"

namespace gput::ops {

using Ranges3 = std::array<Range, 3>;

// The positions of an output grid's voxels in an input volume's index space. They are in fixed
// point, with fractionBits(), so that every device and tiling computes the same positions.
class Lattice {
 public:
  // `toVolume` maps output indices to input indices. `isFine` asks for a double's precision. Throws
  // Error if the positions are too large.
  Lattice(const AffineMap& toVolume, const Vector3& gridSizes, bool isFine);

  // Returns where the first voxel of the box `part` lies on an input axis, relative to `first`.
  [[nodiscard]] int64_t position(const Ranges3& part, size_t axis, int64_t first) const;
  [[nodiscard]] int64_t step(size_t gridAxis, size_t axis) const { return steps_[gridAxis][axis]; }
  [[nodiscard]] int fractionBits() const { return fractionBits_; }

  // Returns the input indices on either side of the box's voxels. They may lie outside the volume.
  [[nodiscard]] Range samplesAround(const Ranges3& part, size_t axis) const;

  // True if every output voxel falls exactly on an input voxel.
  [[nodiscard]] bool isWhole() const;

  // True if all points lie exactly in one plane of samples across this axis of the volume.
  [[nodiscard]] bool staysOnSample(size_t axis) const;

 private:
  int fractionBits_;
  std::array<int64_t, 3> origin_{};
  std::array<std::array<int64_t, 3>, 3> steps_{};
};

}  // namespace gput::ops
