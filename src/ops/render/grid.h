#pragma once

#include <optional>
#include <vector>

#include "core/affine_map.h"
#include "core/length.h"

namespace gput::ops {

// Points in the world to take samples at. These throw Error where the headers do not allow it.
struct Grid {
  // That of up to three axes of an array. With no directions they run along x, y and z by their
  // spacings, or else by 1, and start at their minimum, or else with a sample at 0.
  Grid(const Header& array, const std::vector<size_t>& spatial);

  [[nodiscard]] bool isOriented() const { return !header.axes[0].direction.empty(); }
  [[nodiscard]] Vector3 sizes() const;

  // As another array's world has it: in that one's units, and in its space if either has no name.
  // With `sharesCorner`, axes that do not say where they start begin at the same edge.
  [[nodiscard]] Grid seenFrom(const Grid& other, bool sharesCorner) const;

  // One along the world's axes that covers this one once it has been moved.
  [[nodiscard]] Grid upright(const AffineMap& move = {}) const;

  // One about the same centre, as `resample` makes. Axes with no length are left alone.
  [[nodiscard]] Grid respaced(const std::vector<std::optional<Length>>& spacings) const;

  // Its axes and their space, as a result will state them.
  Header header;

  // To the world, from positions on the axes and from the coordinates of that space.
  AffineMap toLps;
  AffineMap fromSpace;
};

}  // namespace gput::ops
