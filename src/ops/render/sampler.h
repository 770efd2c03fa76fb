#pragma once

#include "kernels/render/mip.h"

namespace gput::ops {

// The interpolation between voxels: nearest neighbour, trilinear (tent) or Catmull-Rom cubic.
// Contour is only for reslicing labels to a plane: it keeps their numbers, and smooths their
// borders.
enum class Sampler { Nearest = NEAREST, Tent = TENT, Cubic = CUBIC, Contour = CONTOUR };

}  // namespace gput::ops
