#pragma once

#include <optional>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "ops/render/sampler.h"
#include "ops/reslice/grid.h"
#include "ops/reslice/transform.h"

namespace gput::ops {

struct ResliceParams {
  // The output grid, in the input's unit (see Geometry::seenFrom). Two axes give a 2-D image.
  Geometry grid;

  // Maps points of the output grid to points of the input.
  Transform transform;

  std::optional<Sampler> sampler;  // by default nearest for a label map, else trilinear
  double background = 0;           // the value outside the input
  AxisHints hints;

  // True to print no note when the grid lies wholly outside the input.
  bool mayMiss = false;

  std::optional<SampleType> type;  // by default the input's

  // If the input's slices are unevenly spaced: where each lies, as in Description.
  std::vector<double> slicePositions;
};

// Resamples the input's spatial axes onto another grid. Channels and series are kept. A
// transform with a field may take passes over that field now.
Array reslice(Graph& graph, Array input, const ResliceParams& params);

}  // namespace gput::ops
