#pragma once

#include "array/geometry/component_map.h"
#include "engine/graph.h"

namespace gput::ops {

// The header stays, but integers become floats unless the components only change places.
Array mapComponents(Graph& graph, Array input, const ComponentMap& map);

}  // namespace gput::ops
