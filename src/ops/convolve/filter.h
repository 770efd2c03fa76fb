#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

// A convolution that keeps the size. With `isBinary`, a label map of 0 and 1 stays one.
Array filter(Graph& graph, Array input, std::vector<AxisFilter> axes, const Edges& edges,
             SampleType type, NonFinite nonFinite = NonFinite::Spreads, bool isBinary = false);

}  // namespace gput::ops
