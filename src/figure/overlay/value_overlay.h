#pragma once

#include "figure/overlay/overlay.h"

namespace gput::figure {

// Draws values in a colour map. With `params.isOutline` it draws the contour at the threshold, or
// with no threshold the edges. `number` is as for ValueScale. Throws Error if it has channels.
std::unique_ptr<Overlay> makeValueOverlay(Graph& graph, Scene scene, Placement placement,
                                          const OverlayParams& params,
                                          const OverlayParams::Input& input, int64_t number);

}  // namespace gput::figure
