#include "ops/surface/diameter.h"

namespace gput::ops {
namespace {

using Voxel = Diameter::Voxel;

// Bounds are loosened by this much, so that rounding never drops the farthest pair.
constexpr double kLooser = 1 + 1e-9;

Vector3 offsetBetween(const Voxel& from, const Voxel& to, const Vector3& spacings) {
  return {(to[0] - from[0]) * spacings[0], (to[1] - from[1]) * spacings[1],
          (to[2] - from[2]) * spacings[2]};
}

double squareBetween(const Voxel& a, const Voxel& b, const Vector3& spacings) {
  const Vector3 offset = offsetBetween(a, b, spacings);
  return dot(offset, offset);
}

// Positive or negative as the path turns left or right, in its plane.
int64_t turnAt(const Voxel& a, const Voxel& b, const Voxel& c) {
  return int64_t{b[0] - a[0]} * (c[1] - a[1]) - int64_t{b[1] - a[1]} * (c[0] - a[0]);
}

}  // namespace

void Diameter::add(const Voxel& voxel, const Frame& frame) {
  const size_t count = voxels_.size();
  if (count >= 2 && voxels_[count - 2][1] == voxel[1] && voxels_[count - 2][2] == voxel[2]) {
    voxels_.back() = voxel;
    return;
  }
  voxels_.push_back(voxel);
  if (count < prunesAt_) return;
  dropInnerVoxels(frame);
  if (2 * voxels_.size() > prunesAt_) keepHullsOfPlanes();
  prunesAt_ = std::max(prunesAt_, 2 * voxels_.size());
}

// Andrew's monotone chain, once for each side.
void Diameter::keepHullsOfPlanes() {
  std::vector<bool> isKept(voxels_.size());
  std::vector<size_t> chain;
  for (const int64_t side : {-1, 1}) {
    for (size_t i = 0; i < voxels_.size(); ++i) {
      while (chain.size() >= 2 &&
             side * turnAt(voxels_[chain.end()[-2]], voxels_[chain.back()], voxels_[i]) <= 0) {
        chain.pop_back();
      }
      chain.push_back(i);
      if (i + 1 < voxels_.size() && voxels_[i + 1][2] == voxels_[i][2]) continue;
      for (const size_t corner : chain) isKept[corner] = true;
      chain.clear();
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < voxels_.size(); ++i) {
    if (isKept[i]) voxels_[kept++] = voxels_[i];
  }
  voxels_.resize(kept);
}

// Those that even the box's farthest corner is too near to.
void Diameter::dropInnerVoxels(const Frame& frame) {
  const auto [a, b] = distantPair(frame.spacings);
  const double known = squareBetween(a, b, frame.spacings);
  std::erase_if(voxels_, [&](const Voxel& voxel) {
    Voxel corner{};
    for (size_t axis = 0; axis < 3; ++axis) {
      const Range range = frame.box[axis];
      const bool isLow = 2 * int64_t{voxel[axis]} < range.begin + range.end - 1;
      corner[axis] = static_cast<int32_t>(isLow ? range.end - 1 : range.begin);
    }
    return squareBetween(voxel, corner, frame.spacings) * kLooser < known;
  });
}

std::array<Voxel, 2> Diameter::distantPair(const Vector3& spacings) const {
  std::array pair{voxels_.back(), voxels_.back()};
  for (size_t end = 0; end < 2; ++end) {
    double most = -1;
    for (const Voxel& voxel : voxels_) {
      const double square = squareBetween(pair[1 - end], voxel, spacings);
      if (square <= most) continue;
      most = square;
      pair[end] = voxel;
    }
  }
  return pair;
}

// Two voxels are no farther apart than their distances from a centre add up to.
double Diameter::length(const Frame& frame) const {
  if (voxels_.empty()) return 0;
  const auto [a, b] = distantPair(frame.spacings);
  const Vector3 centre = 0.5 * offsetBetween(a, b, frame.spacings);
  std::vector<std::pair<double, const Voxel*>> byRadius;
  byRadius.reserve(voxels_.size());
  for (const Voxel& voxel : voxels_) {
    byRadius.emplace_back(kLooser * gput::length(offsetBetween(a, voxel, frame.spacings) - centre),
                          &voxel);
  }
  std::ranges::sort(byRadius, std::greater());
  double best = squareBetween(a, b, frame.spacings);
  for (size_t i = 0; i < byRadius.size(); ++i) {
    const double least = std::sqrt(best) - byRadius[i].first;
    if (byRadius[i].first <= least) break;
    for (size_t j = i + 1; j < byRadius.size() && byRadius[j].first > least; ++j) {
      best =
          std::max(best, squareBetween(*byRadius[i].second, *byRadius[j].second, frame.spacings));
    }
  }
  return std::sqrt(best);
}

}  // namespace gput::ops
