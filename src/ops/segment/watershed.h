#pragma once

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "engine/graph.h"

namespace gput::ops {

// Floods `heights` from the labels of `seeds`, within `mask` if that is not null. Both must be on
// its grid. The result has the seeds' type and names.
Array watershed(Graph& graph, Array heights, Array seeds, Array mask, const AxisHints& hints);

// Parts the touching objects of a mask or a label map, by a watershed of their depths. Each part
// has a number of its own, as a uint, in no useful order. `radius` is that of a usual object.
Array splitObjects(Graph& graph, Array input, const Length& radius, const AxisHints& hints);

}  // namespace gput::ops
