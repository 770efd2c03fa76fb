#pragma once

#include "figure/compose/panel.h"

namespace gput::figure {

// Picks `count` of the planes in `all`, as evenly as can be over those in `wanted`, and by one step
// if that covers nearly all of them. Where `wanted` has too few, its neighbours are taken too.
std::vector<int64_t> spreadPlanes(Range wanted, Range all, int64_t count);

// The coordinates of up to `count` slices across `bounds`, in rising order, along the plane's
// normal. Each passes through voxel centres, unless the volume is tilted.
std::vector<double> lightboxPositions(const Placement& placement, Plane plane, const Bounds& bounds,
                                      int64_t count);

}  // namespace gput::figure
