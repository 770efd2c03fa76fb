#pragma once

#include <array>
#include <span>
#include <vector>

#include "array/geometry/affine_map.h"
#include "base/range.h"

namespace gput::ops {

using Ranges3 = std::array<Range, 3>;

// The positions of an output grid's voxels in an input volume's index space. They are in fixed
// point, with fractionBits(), so that every device and tiling computes the same positions.
class Lattice {
 public:
  // `toVolume` maps output indices to input indices. `isFine` asks for a double's precision. Throws
  // Error if the positions are too large. If the input's slices are uneven, `slicePositions` says
  // where each lies on its z axis.
  Lattice(const AffineMap& toVolume, const Vector3& gridSizes, bool isFine,
          std::span<const double> slicePositions = {});

  // Says that each voxel is then displaced by between `low` and `high` voxels of the input.
  void allowDisplacements(const Vector3& low, const Vector3& high);

  // The positions of uneven slices in fixed point. Empty if the slices are even.
  [[nodiscard]] const std::vector<int64_t>& unevenSlices() const { return unevenSlices_; }

  // Returns where the first voxel of the box `part` lies on an input axis, relative to `first`
  // unless the axis is uneven.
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
  [[nodiscard]] bool isUneven(size_t axis) const { return axis == 2 && !unevenSlices_.empty(); }

  int fractionBits_;
  std::vector<int64_t> unevenSlices_;
  std::array<int64_t, 3> origin_{};
  std::array<std::array<int64_t, 3>, 3> steps_{};
  std::array<int64_t, 3> leastMove_{}, greatestMove_{};
};

}  // namespace gput::ops
