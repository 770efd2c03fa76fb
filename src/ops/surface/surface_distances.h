#pragma once

#include "array/geometry/length.h"
#include "ops/reduce/regions.h"

namespace gput::ops {

// How far apart one label's surfaces are in two label maps, in world units. Each cell of a surface
// counts by its area. The distances are infinite if only one map has the label.
struct SurfaceDistances {
  double hausdorff;
  double hausdorff95;  // the greater of the two sides' 95th percentiles
  double mean;         // over both surfaces together
  double dice;         // the share of both surfaces that is within the tolerance of the other
};

// Converts a tolerance to the unit of a label map. Throws Error if surfaces cannot be measured on
// its grid, or if the tolerance is in voxels and those are not cubes.
double toleranceFor(const Header& labels, const Length& tolerance);

// Takes a pass, and returns the distances of each of `overlaps`, which findOverlaps gave.
std::vector<SurfaceDistances> findSurfaceDistances(Graph& graph, std::span<const Array> pair,
                                                   const std::vector<Overlap>& overlaps,
                                                   double tolerance);

}  // namespace gput::ops
