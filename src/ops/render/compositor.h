#pragma once

#include "ops/render/ray_caster.h"
#include "ops/render/transfer_function.h"

namespace gput::ops {

// Renders a volume with shading and front-to-back alpha compositing, as 8-bit RGB. The volume has
// one channel, or is RGBA if the transfer function `isTinted`. With no background the result is
// premultiplied RGBA.
Array compositeRays(Graph& graph, Array volume, const RayParams& params,
                    const TransferFunction& transfer, const std::optional<Colour>& background);

}  // namespace gput::ops
