#pragma once

#include "core/axes.h"
#include "engine/graph.h"

namespace gput::ops {

struct Labelling {
  // On how many axes at once two neighbours may differ.
  int connectivity = 1;

  int64_t leastSamples = 0;

  // If set, only so many, numbered by size.
  int64_t largest = 0;

  AxisHints hints{3};
};

// The connected components of the non-zero samples, as uint. Each channel counts from 1.
Array labelComponents(Graph& graph, Array input, const Labelling& request);

// 1 for all but the zeros that are joined to the border by their faces.
Array fillHoles(Graph& graph, Array input, const AxisHints& hints);

}  // namespace gput::ops
