#pragma once

#include "engine/graph.h"

namespace gput::ops {

// To the nearest, and clamped, as a filter stores its results. Labels are not clamped, since that
// would merge them.
Array roundedTo(Graph& graph, Array input, SampleType type);

}  // namespace gput::ops
