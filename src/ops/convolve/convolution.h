#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/convolve/axis_filter.h"

namespace gput::ops {

struct ConvolveParams {
  std::vector<AxisFilter> axes;  // one for each axis of the input
  Edges edges;
  SampleType work;  // the type that sums are computed in: float or double

  // True to treat NaN and infinity as missing, and renormalise the weights of the other samples.
  bool skipsNonFinite = false;

  // With that, true to give them a value too, if any finite sample reaches them.
  bool fillsNonFinite = false;

  // True if the input has only 0 and 1, so that a rounded integer result is still a mask.
  bool isBinary = false;

  // True to match unu bit for bit, at some cost: axes are filtered fastest first, each is padded
  // separately, and each product is rounded. `work` must be double.
  bool sumsAxisByAxis = false;
};

// Filters or resamples each axis in turn. `output` is the result's header, with its type and sizes.
Array convolve(Graph& graph, Array input, Header output, ConvolveParams params);

}  // namespace gput::ops
