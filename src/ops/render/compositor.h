#pragma once

#include "ops/render/ray_caster.h"
#include "ops/render/transfer_function.h"

namespace gput::ops {

// A shaded picture in 8-bit RGB. The volume has one channel, unless its look is tinted.
Array compositeRays(Graph& graph, Array volume, const RayRequest& request,
                    const TransferFunction& look, const Colour& background);

}  // namespace gput::ops
