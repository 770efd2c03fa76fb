#pragma once

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "engine/graph.h"

namespace gput::ops {

enum class BallOperation { Dilate, Erode, Open, Close };

// Morphology with a ball of this radius. A mask (its non-zero samples) gives uchar 0 or 1. In a
// label map, labels grow only into the background, and erode from each other. The array's border
// does not erode.
Array applyBall(Graph& graph, Array input, BallOperation operation, const Length& radius,
                const AxisHints& hints);

}  // namespace gput::ops
