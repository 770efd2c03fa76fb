#pragma once

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "engine/graph.h"

namespace gput::ops {

struct SplitObjects {
  // Each part has a number of its own, as a uint, in no useful order.
  Array parts;

  // A uchar mask of the holes that the parts cover, or null if there are none.
  Array holes;
};

// Parts the touching objects of a mask or a label map, by a watershed of their depths. `radius` is
// that of a usual object.
SplitObjects splitObjects(Graph& graph, Array input, const Length& radius, const AxisHints& hints);

}  // namespace gput::ops
