#pragma once

#include "array/geometry/geometry.h"
#include "engine/graph.h"

namespace gput::ops {

// For an array that leaves out empty slices, as a DICOM segmentation does. If its voxels are some
// of the grid's, to within the rounding of DICOM's positions, returns it extended with zeros to the
// whole grid, in its own order of axes. Otherwise returns it unchanged.
Array withEmptySlices(Graph& graph, Array array, const Geometry& grid);

// These throw Error for a DICOM segmentation whose missing slices would change a result: the first
// if a segment reaches its first or last slice, which takes a pass, and the second if it has one.
void refuseCutSegmentation(Graph& graph, Array array);
void refuseSingleSliceSegmentation(Array array);

}  // namespace gput::ops
