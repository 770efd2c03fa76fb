#include "io/formats/zarr/pyramid.h"

#include <cmath>

namespace gput::io::zarr {
namespace {

// Stated in docs/zarr.md.
constexpr int64_t kChunkSide = 64;
constexpr int64_t kChunkSamples = kChunkSide * kChunkSide * kChunkSide / 2;
constexpr int64_t kMostBlocks = 4096;
constexpr size_t kMostDepth = 4;
constexpr double kMostStretch = 1.5;

// A cube, unless the image is thinner than that, in which case the other sides grow.
std::vector<int64_t> chooseChunkSides(const Box& whole, size_t spatialCount) {
  std::vector<int64_t> sides(whole.axes.size(), 1);
  std::fill_n(sides.begin(), spatialCount, kChunkSide);
  if (spatialCount == 3) sides[2] /= 2;
  while (true) {
    int64_t samples = 1;
    std::optional<size_t> shortest;
    for (size_t axis = 0; axis < spatialCount; ++axis) {
      samples *= std::min(sides[axis], whole[axis].size());
      if (sides[axis] < whole[axis].size() && (!shortest || sides[axis] < sides[*shortest]))
        shortest = axis;
    }
    if (!shortest || 2 * samples > kChunkSamples) return sides;
    sides[*shortest] *= 2;
  }
}

// Halves the axes with the finest voxels. Returns false if the level is small enough to be the
// last.
bool coarsen(const StoredAxes& stored, Box& whole, std::vector<int64_t>& factors) {
  const auto stepOf = [&](size_t axis) {
    return std::abs(stored.axes[axis].scale) * static_cast<double>(factors[axis]);
  };
  bool isLarge = false;
  double finest = kUnset;
  for (size_t axis = 0; axis < stored.spatialCount; ++axis) {
    if (whole[axis].size() <= kChunkSide) continue;
    isLarge = true;
    finest = std::fmin(finest, stepOf(axis));
  }
  for (size_t axis = 0; axis < stored.spatialCount; ++axis) {
    if (whole[axis].size() == 1 || stepOf(axis) > kMostStretch * finest) continue;
    whole[axis].end = ceilDiv(whole[axis].end, 2);
    factors[axis] *= 2;
  }
  return isLarge;
}

}  // namespace

Pyramid::Pyramid(const StoredAxes& stored) {
  Box whole;
  for (const StoredAxis& each : stored.axes) whole.axes.push_back({0, each.axis.size});
  const std::vector<int64_t> sides = chooseChunkSides(whole, stored.spatialCount);
  blockSizes = sides;
  for (;; ++depth) {
    int64_t blocks = 1;
    for (size_t axis = 0; axis < stored.spatialCount; ++axis) {
      blockSizes[axis] = sides[axis] << depth;
      blocks *= ceilDiv(whole[axis].size(), blockSizes[axis]);
    }
    if (blocks <= kMostBlocks || depth == kMostDepth) break;
  }
  std::vector<int64_t> factors(sides.size(), 1);
  do {
    Level level{{whole, sides}, blockSizes, factors};
    for (size_t axis = 0; axis < sides.size(); ++axis) {
      const int64_t size = whole[axis].size();
      int64_t& shard = level.shardSizes[axis];
      if (!levels.empty())
        shard /= factors[axis] / levels[(levels.size() - 1) / depth * depth].factors[axis];
      level.chunks.extents[axis] = std::min(sides[axis], size);
      shard = std::min(shard, roundUp(size, level.chunks.extents[axis]));
    }
    levels.push_back(std::move(level));
  } while (coarsen(stored, whole, factors));
}

std::vector<int64_t> Pyramid::stepsTo(size_t level) const {
  std::vector<int64_t> steps = levels[level].factors;
  for (size_t axis = 0; axis < steps.size(); ++axis) steps[axis] /= levels[level - 1].factors[axis];
  return steps;
}

}  // namespace gput::io::zarr
