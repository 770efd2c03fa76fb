#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// Floods `heights` from the labels of `seeds`, within `mask` if that is not null. Both must be on
// its grid. The result has the seeds' type and names.
Array watershed(Graph& graph, Array heights, Array seeds, Array mask, const AxisHints& hints);

}  // namespace gput::ops
