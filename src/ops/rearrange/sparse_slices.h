#pragma once

#include "array/geometry/geometry.h"
#include "engine/graph.h"

namespace gput::ops {

// For an array that leaves out empty slices, as a DICOM segmentation does. If its voxels are some
// of the grid's, to within the rounding of DICOM's positions, returns it extended with zeros to the
// whole grid, in its own order of axes. Otherwise returns it unchanged.
Array withEmptySlices(Graph& graph, Array array, const Geometry& grid);

}  // namespace gput::ops
