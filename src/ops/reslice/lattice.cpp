#include "ops/reslice/lattice.h"

#include <algorithm>

#include "base/error.h"
#include "kernels/reslice/reslice.h"

namespace gput::ops {
namespace {

// Other programs round their headers to floats. Points that were meant to lie on samples, or half
// way between, must still do so.
void snapToHalves(AffineMap& toVolume, const Vector3& gridSizes, size_t axis) {
  constexpr double kRounding = 2e-4;
  const auto snapped = [](double value) { return std::round(2 * value) / 2; };
  double& origin = toVolume.shift[axis];
  double moved = std::abs(origin - snapped(origin));
  for (size_t i = 0; i < 3; ++i) {
    const double step = toVolume.columns[i][axis];
    moved += std::abs(step - snapped(step)) * (gridSizes[i] - 1);
  }
  if (moved > kRounding) return;
  origin = snapped(origin);
  for (Vector3& column : toVolume.columns) column[axis] = snapped(column[axis]);
}

}  // namespace

Lattice::Lattice(const AffineMap& toVolume, const Vector3& gridSizes, bool isFine,
                 std::span<const double> slicePositions) {
  AffineMap exact = toVolume;
  double farthest = 1 + static_cast<double>(slicePositions.size());
  for (size_t axis = 0; axis < 3; ++axis) {
    if (gridSizes[axis] == 1) exact.columns[axis] = {};
    farthest += length(exact.columns[axis]) * gridSizes[axis] + std::abs(exact.shift[axis]);
  }
  if (!(farthest < 0x1p29)) throw Error("the grid reaches over 2^29 voxels from the input");
  fractionBits_ = isFine ? std::min(52, 60 - std::ilogb(farthest)) : USUAL_FRACTION_BITS;
  const auto fixed = [&](double value) { return std::llround(std::ldexp(value, fractionBits_)); };
  for (size_t axis = 0; axis < 3; ++axis) {
    snapToHalves(exact, gridSizes, axis);
    origin_[axis] = fixed(exact.shift[axis]);
    for (size_t i = 0; i < 3; ++i) steps_[i][axis] = fixed(exact.columns[i][axis]);
  }
  for (const double position : slicePositions) {
    const int64_t least = unevenSlices_.empty() ? 0 : unevenSlices_.back() + 1;
    unevenSlices_.push_back(std::max<int64_t>(least, fixed(position)));
  }
}

void Lattice::allowDisplacements(const Vector3& low, const Vector3& high) {
  const auto fixed = [&](double voxels) {
    constexpr double kFarthest = FARTHEST_DISPLACEMENT;
    return std::llround(std::ldexp(std::clamp(voxels, -kFarthest, kFarthest), fractionBits_));
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    leastMove_[axis] = fixed(std::floor(low[axis]));
    greatestMove_[axis] = fixed(std::ceil(high[axis]));
  }
}

int64_t Lattice::position(const Ranges3& part, size_t axis, int64_t first) const {
  int64_t sum = origin_[axis] - (isUneven(axis) ? 0 : first << fractionBits_);
  for (size_t i = 0; i < 3; ++i) sum += part[i].begin * steps_[i][axis];
  return sum;
}

Range Lattice::samplesAround(const Ranges3& part, size_t axis) const {
  int64_t low = position(part, axis, 0) + leastMove_[axis];
  int64_t high = position(part, axis, 0) + greatestMove_[axis];
  for (size_t i = 0; i < 3; ++i) {
    (steps_[i][axis] < 0 ? low : high) += (part[i].size() - 1) * steps_[i][axis];
  }
  if (!isUneven(axis)) return {low >> fractionBits_, (high >> fractionBits_) + 2};
  const auto slicesUpTo = [&](int64_t at) {
    return std::ranges::upper_bound(unevenSlices_, at) - unevenSlices_.begin();
  };
  // The kernel rounds, and may thus reach the next slice.
  return {slicesUpTo(low) - 1, slicesUpTo(high) + 2};
}

bool Lattice::staysOnSample(size_t axis) const {
  return !isUneven(axis) && (leastMove_[axis] | greatestMove_[axis]) == 0 &&
         (steps_[0][axis] | steps_[1][axis] | steps_[2][axis]) == 0 &&
         origin_[axis] % (int64_t{1} << fractionBits_) == 0;
}

bool Lattice::isWhole() const {
  int64_t bits = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    bits |= origin_[axis] | steps_[0][axis] | steps_[1][axis] | steps_[2][axis];
  }
  return unevenSlices_.empty() && leastMove_ == greatestMove_ &&
         bits % (int64_t{1} << fractionBits_) == 0;
}

}  // namespace gput::ops
