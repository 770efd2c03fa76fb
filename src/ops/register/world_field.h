#pragma once

#include "ops/register/registration.h"

namespace gput::ops {

// Returns a deformable alignment as one displacement field, with this header: on the fixed scan's
// grid, or with `isInverse` its inverse on the moving scan's. `toLps` places that grid's voxels.
Array worldField(Graph& graph, const Alignment& alignment, bool isInverse, Header header,
                 const AffineMap& toLps, double millimetresPerUnit);

}  // namespace gput::ops
