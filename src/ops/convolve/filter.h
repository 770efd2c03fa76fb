#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

// Convolves with one filter per axis, keeping the size, and gives samples of `type`. `isBinary`
// says that the input has only 0 and 1, so that an integer result is still a mask.
Array filter(Graph& graph, Array input, std::vector<AxisFilter> axes, const Edges& edges,
             SampleType type, NonFinite nonFinite = NonFinite::Spreads, bool isBinary = false);

}  // namespace gput::ops
