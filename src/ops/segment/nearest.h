#pragma once

#include <cfloat>

#include "engine/graph.h"
#include "kernels/segment/distance.h"
#include "kernels/segment/mask.h"

namespace gput::ops {

// What to say of the nearest sample that passes a test.
struct NearestQuery {
  MaskTest test;

  // For each axis but the last, which counts volumes. There are at least two.
  std::vector<double> spacings;

  int32_t gives = GIVES_DISTANCES;

  // A square. With nothing to find, unu's distances are the root of this one.
  double farthest = FLT_MAX;

  double shortening = 0;

  // Of the result: float or double for distances, and otherwise uchar.
  SampleType type = SampleType::Float;
};

Array findNearest(Graph& graph, Array volumes, const NearestQuery& query);

}  // namespace gput::ops
