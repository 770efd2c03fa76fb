#pragma once

#include "figure/colour/colouring.h"
#include "figure/overlay/overlay.h"

namespace gput::figure {

// In the whole range of a CT, organs have no contrast. If the scan is one and has no window yet,
// this gives it the usual one for the tissue that the overlay marks on these slices, with a note.
// `surveyed` is the scan, or a sample of it.
ColourParams withCtWindow(Graph& graph, ColourParams colouring, const Scene& scan, Array surveyed,
                          const Placement& placement, const Overlay& overlay,
                          std::span<const Panel> slices);

}  // namespace gput::figure
