#pragma once

#include "engine/node.h"
#include "kernels/register/register.h"
#include "ops/register/pyramid.h"

namespace gput::ops {

// Maps from the probe's world to the target's. See Pose in kernels/register/register.h.
struct WorldPose {
  AffineMap now, start;
};

// How well the target explains the probe under one pose.
struct Information {
  double overlap = 0;  // the share of the probe's points that count
  double mutual = 0;   // in nats for each of those
  double chance = 0;   // how much of that unrelated images would have
  double entropy = 0;  // of the probe at those points, which is the most that `mutual` can be

  // The derivative of `mutual` by each entry of the pose's matrix and shift.
  AffineMap gradient{{}, {}};
};

// The natural logarithm, from arithmetic alone, since C libraries differ in its last bit and an
// optimiser would magnify that.
double portableLog(double value);

// Mutual information. If it is measured within each of several regions of the probe, shading that
// varies slowly matters little. But each region may then pair tissues in a way of its own.
class MutualInformation {
 public:
  // `points` are in the world. A region is a run of them.
  MutualInformation(gpu::Device& device, const Tile& probe, const PlacedGrid& probeGrid,
                    Tile target, const PlacedGrid& targetGrid, std::span<const Vector3> points,
                    bool isRegional, int bins);

  std::vector<Information> measure(std::span<const WorldPose> poses, bool withGradients);

 private:
  [[nodiscard]] gpu::LaunchGrid launchFor(int64_t poses, int64_t pointsForItem) const;

  gpu::Device& device_;
  Tile target_;
  AffineMap toTarget_;    // from the world to its voxels
  AffineMap fromPoints_;  // to the world, from the points as they are stored: between -1 and 1
  int64_t pointCount_;    // of those where the probe is not missing
  bool isRegional_;
  PointRuns regions_;
  gpu::Buffer points_, rows_;
};

}  // namespace gput::ops
