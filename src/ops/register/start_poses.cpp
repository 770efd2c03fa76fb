#include "ops/register/start_poses.h"

namespace gput::ops {
namespace {

// The tangent of a quarter of 44 degrees.
constexpr double kNearTurn = 0.194;

// The radical inverse of `index`, moved to lie between -1 and 1: one coordinate of Halton's points.
double halton(int64_t index, int base) {
  double value = 0;
  for (double digit = 2.0 / base; index > 0; index /= base, digit /= base) {
    value += digit * static_cast<double>(index % base);
  }
  return value - 1;
}

}  // namespace

std::vector<Candidate> startPoses(const VoxelSet& probe, const PlacedGrid& grid,
                                  const VoxelSet& target, Reach reach) {
  const int64_t count = grid.isFlat() ? 2048 : 4096;
  const double radius = length(probe.spread);
  std::vector<Candidate> starts;
  for (int64_t i = 1; std::ssize(starts) < count; ++i) {
    Vector3 axis{halton(i, 2), halton(i, 3), halton(i, 5)};
    Vector3 slide{halton(i, 7), halton(i, 11), halton(i, 13)};
    if (grid.isFlat()) axis[0] = axis[1] = slide[2] = 0;
    if (length(axis) > 1 || length(slide) > 1.2) continue;
    // Half of them stay nearer the centre, where most answers are.
    const double share = reach != Reach::Near || starts.size() % 2 == 0 ? 0.5 : 1;
    for (size_t k = 0; k < 3; ++k) {
      slide[k] *= share * (1.7 * std::abs(target.spread[k] - probe.spread[k]) + 0.35 * radius);
    }
    // Two half turns spread the whole turns nearly evenly, all the way round.
    AffineMap pose = cayleyRotation((reach == Reach::Turned ? 1 : kNearTurn) * axis);
    pose = pose * pose;
    if (reach == Reach::Turned && length(axis) < kNearTurn) continue;
    const Vector3 outward = unit(grid.toWorld.columns[starts.size() % grid.dimensions()]);
    const double out = reach == Reach::Apart ? 1.3 * radius * halton(i, 17) : 0;
    pose.shift = target.centre + slide - pose.ofVector(probe.centre + out * outward);
    starts.push_back({pose});
  }
  return starts;
}

}  // namespace gput::ops
