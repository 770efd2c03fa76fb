#pragma once

#include "engine/graph.h"

// A picture's alpha is no measurement, so nothing restores it.
namespace gput::ops {

// Returns a picture without its alpha, and any other array as it is.
Array withoutAlpha(Graph& graph, Array picture);

// Gives `result`, which was made from withoutAlpha(picture), the picture's alpha again.
Array withAlphaOf(Graph& graph, Array result, Array picture);

}  // namespace gput::ops
