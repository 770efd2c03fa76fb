#pragma once

#include <optional>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "ops/render/sampler.h"
#include "ops/reslice/grid.h"

namespace gput::ops {

struct ResliceParams {
  // One that came from another array is `seenFrom` the input's. With two axes it makes a picture.
  Geometry grid;

  // Takes points of the grid to points of the input, in LPS.
  AffineMap transform;

  std::optional<Sampler> sampler;  // by default the nearest for a label map, else a tent
  double background = 0;
  AxisHints hints;

  // Set when it is no surprise that the grid misses the input.
  bool mayMiss = false;

  std::optional<SampleType> type;  // by default the input's
};

// The grid's axes take the place of the input's spatial ones, and the others stay.
Array reslice(Graph& graph, Array input, const ResliceParams& request);

}  // namespace gput::ops
