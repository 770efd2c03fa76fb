#pragma once

#include "ops/segment/components.h"

namespace gput::ops {

// As labelComponents, but keeps only the component at a point in the file's world coordinates, in
// each channel and frame. Throws Error if the point is off the grid, or in no component at all.
Array keepComponentAt(Graph& graph, Array input, LabelParams params,
                      const std::vector<double>& point);

}  // namespace gput::ops
