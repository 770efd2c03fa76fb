#pragma once

#include "kernels/register/register.h"
#include "ops/register/pyramid.h"

namespace gput::ops {

// A displacement for each block of 2x2x2 voxels of one level. It moves a point of the fixed scan,
// before the linear transform does. Its unit is the voxel of the finest level.
struct NodeField {
  Array array;  // x, y, z and the component
  Nodes nodes;
  AffineMap toWorld;  // from the nodes' indices
};

// Returns the grids on which a fixed scan is deformed, the coarsest first.
std::vector<PlacedGrid> deformationLevels(const PlacedGrid& fixed, const PlacedGrid& moving);

// The size in bytes of each buffer that deforming one level takes, apart from the two scans.
std::vector<int64_t> deformationBuffers(const PlacedGrid& level);

// Rough nanoseconds of one CPU core for a level. `rank` is 0 for the finest.
double deformationEffort(const PlacedGrid& level, size_t rank);

// Returns the field on levels[number] that best aligns the scans after `linear`, by their local
// correlation. It starts from the previous level's field, if that has an array, and does not fold.
NodeField deformed(Graph& graph, const NodeField& previous, Pyramid& fixed, Pyramid& moving,
                   const AffineMap& linear, std::span<const PlacedGrid> levels, size_t number);

}  // namespace gput::ops
