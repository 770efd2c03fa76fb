#pragma once

#include "kernels/render/mip.h"

namespace gput::ops {

// How a volume's value is found between its samples.
enum class Sampler { Nearest = NEAREST, Tent = TENT, Cubic = CUBIC };

}  // namespace gput::ops
