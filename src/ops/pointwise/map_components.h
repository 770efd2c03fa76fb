#pragma once

#include "array/geometry/component_map.h"
#include "engine/graph.h"

namespace gput::ops {

// Applies a linear map to the components of each vector or tensor. The header is kept, but integers
// become floats unless the map only reorders the components.
Array mapComponents(Graph& graph, Array input, const ComponentMap& map);

}  // namespace gput::ops
