#pragma once

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "engine/graph.h"

namespace gput::ops {

enum class BallOperation { Dilate, Erode, Open, Close };

// A mask, of the non-zero samples, gives uchar 0 or 1. In a label map, labels grow only into the
// background, and erode from each other. The array's edge erodes nothing.
Array applyBall(Graph& graph, Array input, BallOperation operation, const Length& radius,
                const AxisHints& hints);

}  // namespace gput::ops
