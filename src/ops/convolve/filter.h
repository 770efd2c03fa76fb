#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

// A convolution that keeps the size.
Array filter(Graph& graph, Array input, std::vector<AxisFilter> axes, const Edges& edges,
             SampleType type, NonFinite nonFinite = NonFinite::Spreads);

}  // namespace gput::ops
