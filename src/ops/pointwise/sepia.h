#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

// Tones a grey or RGB picture in sepia. `amount` is from 0, for no change, to 1.
Array sepia(Graph& graph, Array picture, double amount, const AxisHints& hints);

}  // namespace gput::ops
