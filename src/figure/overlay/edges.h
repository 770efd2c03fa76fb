#pragma once

#include "engine/graph.h"

namespace gput::figure {

// Returns a mask of the edges in a float image whose window is 0 to 1, as lines `width` pixels
// wide. `voxelSize` is the size in pixels of the voxels that the image was resampled from.
Array findEdges(Graph& graph, Array image, double voxelSize, int64_t width);

}  // namespace gput::figure
