#pragma once

#include "ops/register/voxel_set.h"

namespace gput::ops {

// What is background in a scan, and what is not.
struct Foreground {
  Foreground(Graph& graph, Pyramid& scan);

  // A background this close to its value was not measured, but masked or filled.
  static constexpr double kBlank = 0.001;

  VoxelSet body;                  // with a thin margin
  VoxelSet surroundings;          // with a wide one
  VoxelSet measuredSurroundings;  // without the blank part of that margin
  double background = 0;          // its value: 0 or 1
  double noise = 0;  // most of the background is this close to that value; 0 if it is blank
};

}  // namespace gput::ops
