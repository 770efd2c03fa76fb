#pragma once

#include "array/geometry/geometry.h"
#include "ops/reslice/displacements.h"

// A displacement field turns each voxel in its own way, so no measurement frame can follow it. In
// both functions, `map` is of the world, and has a field on `grid`.
namespace gput::ops {

// Returns the axis that holds the components of vectors or tensors in space, if there is one. The
// plain kind "vector" does not count, since ITK stores three stains or modalities so too.
std::optional<size_t> directionAxisOf(const Header& header, const ReslicedAxes& axes);

// Turns the vectors or tensors of an array that was resliced through `map`, each by the rotation of
// the map at its voxel. They stay in their measurement frame, and the background stays as it is.
Array turnLocally(Graph& graph, Array resliced, const ReslicedAxes& axes, const PointMap& map,
                  const Geometry& grid, double background);

// Returns the linear map that is nearest to `map`, by least squares, over the voxels that it takes
// into `input`. It takes one pass over the field.
AffineMap fitLinearMap(Graph& graph, const PointMap& map, const Geometry& grid,
                       const Geometry& input);

}  // namespace gput::ops
