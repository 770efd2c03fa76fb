#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::figure {

enum class OverlayKind { Labels, Mask, Probabilities, Values };

// Judges by the header, or else by the samples. Throws Error for an RGB array.
OverlayKind classifyOverlay(Graph& graph, Array input, const AxisHints& hints);

}  // namespace gput::figure
