#pragma once

#include "figure/compose/view.h"

// Keeps a `view` of a large store from reading more than its picture needs.
namespace gput::figure {

// True for an array that comes straight from a store, and is too large to survey for a picture.
bool isLargeStore(const Array& array);

// Replaces the scan and its overlays, where they are large stores, by their coarsest levels whose
// voxels are no larger than the figure's pixels. `arrays` has the scan first, and then any others.
void chooseLevels(Graph& graph, std::span<Array> arrays, std::span<const Array> overlays,
                  const ViewParams& params);

// Returns a channel's values on a grid of points on each slice, with NaN outside the volume.
Array sampleSlices(Graph& graph, const Placement& placement, Array channel,
                   std::span<const Panel> slices);

}  // namespace gput::figure
