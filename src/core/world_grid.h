#pragma once

#include "core/affine_map.h"
#include "core/header.h"

namespace gput {

// The type and space of an array, with only these of its axes.
Header gridAlong(const Header& header, const std::vector<size_t>& axes);

// Takes positions on up to three axes to the header's own coordinates. An axis that does not say
// has its samples at 0, 1, 2 and so on.
AffineMap indexToSpace(const Header& grid);

// A length or an area, with fewer than three axes.
double voxelVolume(const Header& grid);

// Whether two arrays of one shape say that their samples lie at different places in the world.
bool gridsDiffer(const Header& a, const Header& b);

// What turns each coordinate of a space into left, posterior and superior.
double signInLps(const Header& header, size_t coordinate);

}  // namespace gput
