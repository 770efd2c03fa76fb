#pragma once

#include "figure/colour/labels.h"
#include "figure/overlay/overlay.h"

namespace gput::figure {

struct LabelStyle {
  double tint = 1;  // the opacity inside the outlines
  OverlayKind kind = OverlayKind::Labels;

  // True if no scan lies beneath. Only then is it drawn on a projection, as each ray's highest
  // label.
  bool isAlone = false;
};

// Outlines and tints each label.
std::unique_ptr<Overlay> makeLabelOverlay(Labels labels, Placement placement,
                                          const LabelStyle& style);

}  // namespace gput::figure
