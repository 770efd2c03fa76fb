#pragma once

#include "figure/compose/view.h"

namespace gput::figure {

// Returns the panels that were asked for, or else the usual ones for this array.
std::vector<PanelKind> panelKindsOf(const Placement& placement, const ViewParams& params);

// Decides where the panels of a `view` lie in the world. `scan` is null if a label map is drawn by
// itself. Throws Error if -at is outside the volume.
std::vector<PanelPlan> planPanels(Graph& graph, const Scene* scan, const Placement& placement,
                                  const Overlays& overlays, const ViewParams& params);

// Lays them out, with `width` in place of the page's if it is set.
PanelGrid layOutPanels(const Placement& placement, const std::vector<PanelPlan>& plans,
                       const ViewParams& params, std::optional<int64_t> width = {});

}  // namespace gput::figure
