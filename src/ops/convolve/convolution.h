#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/axis_filter.h"

namespace gput::ops {

struct Convolving {
  std::vector<AxisFilter> axes;
  Edges edges;
  SampleType work;  // float or double
};

// A separable convolution, or a resampling.
Array convolve(Graph& graph, Array input, Header output, Convolving request);

}  // namespace gput::ops
