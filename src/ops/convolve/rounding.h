#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Converts to `type`, rounding and clamping as a filter does. Labels that do not fit fail the job
// instead, since clamping would merge them.
Array roundedTo(Graph& graph, Array input, SampleType type);

}  // namespace gput::ops
