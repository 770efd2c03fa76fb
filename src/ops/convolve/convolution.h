#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/axis_filter.h"

namespace gput::ops {

struct ConvolveParams {
  std::vector<AxisFilter> axes;
  Edges edges;
  SampleType work;  // float or double

  // Set to renormalise the weights over the finite samples.
  bool skipsNonFinite = false;

  // Set when the input has only 0 and 1, so that a mean which is rounded is one of its values.
  bool isBinary = false;

  // Set for the last bits of unu, at some cost: the axes go fastest first, each with padding of its
  // own, and each product is rounded. The work must be in double.
  bool sumsAsUnu = false;
};

// A separable convolution, or a resampling.
Array convolve(Graph& graph, Array input, Header output, ConvolveParams request);

}  // namespace gput::ops
