#pragma once

#include "figure/colour/labels.h"
#include "figure/overlay/overlay.h"

namespace gput::figure {

// Outlines each label, and fills it at opacity `tint`. Labels are drawn on a projection only if the
// map `isAlone`, with no scan beneath it; each pixel then shows the highest label on its ray.
std::unique_ptr<Overlay> makeLabelOverlay(Labels labels, Placement placement, double tint,
                                          bool isAlone);

}  // namespace gput::figure
