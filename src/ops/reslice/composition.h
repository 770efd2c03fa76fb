#pragma once

#include "ops/reslice/displacements.h"
#include "ops/reslice/transform.h"

namespace gput::ops {

// Composes a transform into one linear map of the world, and at most one field, which lies on
// `grid`. `millimetres` is from millimetresPerUnit. With `findsBounds`, a pass over each field
// finds how far it moves a point, so that a tile need not read the whole input.
PointMap compose(Graph& graph, const Transform& transform, const Geometry& grid, double millimetres,
                 bool findsBounds);

// Returns the field of a map at about `most` voxels along each axis of its grid, with the indices
// of each voxel. It takes one pass.
std::vector<std::pair<Vector3, Vector3>> sampleDisplacements(Graph& graph, const PointMap& map,
                                                             int64_t most);

}  // namespace gput::ops
