#pragma once

#include "ops/register/linear_stage.h"
#include "ops/register/voxel_set.h"

namespace gput::ops {

// Where a search puts the probe.
enum class Reach {
  Near,    // turned by up to 44 degrees, and anywhere that it may fit in the target
  Apart,   // the same, and also slid most of the way out along one of its axes
  Turned,  // turned by more than that
};

// Returns some thousands of evenly spread poses, which take the body `probe`, of a scan on `grid`,
// to the body `target`.
std::vector<Candidate> startPoses(const VoxelSet& probe, const PlacedGrid& grid,
                                  const VoxelSet& target, Reach reach);

}  // namespace gput::ops
