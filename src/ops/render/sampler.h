#pragma once

#include "kernels/render/mip.h"

namespace gput::ops {

// The interpolation between voxels: nearest neighbour, trilinear (tent) or Catmull-Rom cubic.
enum class Sampler { Nearest = NEAREST, Tent = TENT, Cubic = CUBIC };

}  // namespace gput::ops
