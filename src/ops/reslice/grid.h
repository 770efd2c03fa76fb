#pragma once

#include "array/geometry/geometry.h"
#include "array/geometry/length.h"

// Output grids for reslicing. These throw Error if the header lacks the geometry that they need.
namespace gput::ops {

// Returns the grid of these axes of an array. An oriented grid with no origin gets one at 0.
Geometry gridOf(const Header& array, const std::vector<size_t>& spatial);

// Returns a grid along the world's axes that covers `grid` after the transform `move`.
Geometry upright(const Geometry& grid, const AffineMap& move = {});

// For a grid whose slices truly lie at these indices: returns one with the same first and last
// slice, and about the spacing of the closest slices.
Geometry evenlySliced(const Geometry& grid, const std::vector<double>& slicePositions);

// Returns a grid with new spacings and the same centre. An axis with nullopt is left alone.
Geometry respaced(const Geometry& grid, const std::vector<std::optional<Length>>& spacings);

}  // namespace gput::ops
