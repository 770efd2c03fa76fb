#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Histogram equalisation. An `amount` of 0 changes nothing, and 1 flattens the histogram.
Array equalize(Graph& graph, Array input, int64_t bins, double amount, bool castTruncates);

}  // namespace gput::ops
