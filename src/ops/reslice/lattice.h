#pragma once

#include <array>

#include "array/geometry/affine_map.h"
#include "base/range.h"

namespace gput::ops {

using Ranges3 = std::array<Range, 3>;

// Where the points of a grid lie among the samples of a volume. The positions are in fixed point,
// so that every device, and every way of adding up the steps, finds the same.
class Lattice {
 public:
  // `toVolume` takes positions on the grid to the volume's. `isFine` asks for the digits of a
  // double. Throws Error when the positions are too large.
  Lattice(const AffineMap& toVolume, const Vector3& gridSizes, bool isFine);

  // The position on one of the volume's axes, counted from `first`.
  [[nodiscard]] int64_t position(const Ranges3& part, size_t axis, int64_t first) const;
  [[nodiscard]] int64_t step(size_t gridAxis, size_t axis) const { return steps_[gridAxis][axis]; }
  [[nodiscard]] int fractionBits() const { return fractionBits_; }

  // The samples on either side of the points of a part. They may lie outside the volume.
  [[nodiscard]] Range samplesRound(const Ranges3& part, size_t axis) const;

  // Whether every point falls on a sample.
  [[nodiscard]] bool isWhole() const;

 private:
  int fractionBits_;
  std::array<int64_t, 3> origin_{};
  std::array<std::array<int64_t, 3>, 3> steps_{};
};

}  // namespace gput::ops
