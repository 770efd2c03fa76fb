#pragma once

#include "kernels/render/mip.h"

namespace gput::ops {

// The interpolation between voxels: nearest neighbour, trilinear (tent) or Catmull-Rom cubic.
// Vote is only for reslicing labels to a plane: the label with the most weight nearby wins, which
// rounds off the voxels' corners. At a voxel's centre its own label always wins.
enum class Sampler { Nearest = NEAREST, Tent = TENT, Cubic = CUBIC, Vote = VOTE };

}  // namespace gput::ops
