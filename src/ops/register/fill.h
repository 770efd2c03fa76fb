#pragma once

#include "ops/register/linear.h"

namespace gput::ops {

// A scan that was resliced or padded has one value beyond the flat faces of its old grid. Returns
// it with that fill missing, or nothing if it has none. A flat face at which the other scan's body
// ends too is taken for the object's own.
std::optional<PlacedVolume> withoutFill(Graph& graph, PreparedScan& scan, const PreparedScan& other,
                                        const AffineMap& toOther);

}  // namespace gput::ops
