#pragma once

#include "engine/graph.h"

namespace gput::ops {

// As unu heq. An `amount` of 0 changes nothing, and 1 flattens the histogram.
Array equalize(Graph& graph, Array input, int64_t bins, double amount, bool asUnu);

}  // namespace gput::ops
