#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// `amount` is from 0, for no change, to 1.
Array sepia(Graph& graph, Array picture, double amount, const AxisHints& hints);

}  // namespace gput::ops
