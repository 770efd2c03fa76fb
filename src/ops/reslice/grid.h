#pragma once

#include "array/geometry/geometry.h"
#include "array/geometry/length.h"

// New grids to take samples on. These throw Error where the header does not allow it.
namespace gput::ops {

// That of up to three axes of an array. If it has an orientation, it states an origin.
Geometry gridOf(const Header& array, const std::vector<size_t>& spatial);

// One along the world's axes that covers `grid` once that has been moved.
Geometry upright(const Geometry& grid, const AffineMap& move = {});

// One about the same centre, as `resample` makes. Axes with no length are left alone.
Geometry respaced(const Geometry& grid, const std::vector<std::optional<Length>>& spacings);

}  // namespace gput::ops
