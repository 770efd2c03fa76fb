#pragma once

#include <optional>

#include "array/geometry/orientation.h"
#include "array/header.h"

namespace gput {

// The key/value for NIfTI's sform_code, under ITK's name. It tells a template's space from the
// scanner's. 0 means that the directions are only a guess, unless qform_code is set.
inline constexpr const char* kFormCodeKey = "sform_code";

// Marks an array that was flipped or permuted to suit a format. A copy of the original that has no
// orientation may hold its voxels in another order.
inline constexpr const char* kReorderedKey = "gput_reordered";

// Marks directions that only say which axis is x, y and z, in a world that may be LPS or RAS.
inline constexpr const char* kUnknownSpaceKey = "gput_unknown_space";

// Other programs round their directions to floats.
inline constexpr double kNegligibleCosine = 1e-3;

// The distance from the edge of an axis to its first sample, in voxels.
inline double marginOf(const Axis& axis) { return axis.centering == Centering::Node ? 0 : 0.5; }

// The voxel grid of an array in world space: its index-to-world transform and its unit.
//
// The world is LPS, in `unit`. A space with no name is LPS, as in ITK. Axes with no direction run
// along x, y and z at their spacing (or 1), starting from their `min` (or 0).
struct Geometry {
  // The grid of the array's spatial axes, or of up to three listed `axes`.
  explicit Geometry(const Header& array);
  Geometry(const Header& array, const std::vector<size_t>& axes);

  // isOriented: the axes have space directions. namesSides: their space is anatomical too, as RAS.
  [[nodiscard]] bool isOriented() const;
  [[nodiscard]] bool namesSides() const;

  [[nodiscard]] bool isSpaced(size_t axis) const { return header.axes[axis].worldStep() > 0; }

  // True if the cosine between two axes exceeds this. The default allows only for rounding.
  [[nodiscard]] bool isSheared(double mostCosine = kNegligibleCosine) const;

  // Throws Error if a kernel whose width is a length would be far from round.
  void checkForRoundKernel() const;

  // Returns the number of voxels on each axis, and 1 for a missing axis.
  [[nodiscard]] Vector3 sizes() const;

  // In 1-D or 2-D this is a length or an area. NaN if only some of the axes have a spacing.
  [[nodiscard]] double voxelVolume() const;

  // Throws Error if the grid has no axis, or its directions lie in one plane.
  void checkInvertible() const;

  // For drawing: gives each axis with no spacing the finest spacing that has a unit, if any has.
  [[nodiscard]] Geometry withAssumedSpacings() const;

  // Returns the factor from this grid's unit to the other's, or 1 if either unit is unknown.
  [[nodiscard]] double unitRatioTo(const Geometry& other) const;

  // Returns this grid in the other's unit. With `sharesCorner`, axes with no stated start begin at
  // the other's edge, unless one seems to be a part of the other. Throws Error if only one of the
  // two has an orientation, a known space or a spacing.
  [[nodiscard]] Geometry seenFrom(const Geometry& other, bool sharesCorner) const;

  // Returns this grid's axis that is parallel to each axis of `model`, or nullopt if one has none.
  // Unless both grids are oriented, axes match in order.
  [[nodiscard]] std::optional<std::vector<AxisMatch>> matchAxes(const Geometry& model) const;

  // Call this before pairing voxels by their indices. Throws Error if the orders may differ.
  void checkSameOrder(const Geometry& other) const;

  // True if the sizes are equal and, as far as both headers say, voxels agree within 0.01 voxel.
  [[nodiscard]] bool coincidesWith(const Geometry& other) const;

  // A header of only these axes and their space, with all lengths in one unit.
  Header header;

  // Such as "um" or "mm", or "" if unknown. An anatomical space with no unit is in millimetres.
  std::string unit;

  bool isReordered = false;      // see kReorderedKey
  bool hasUnknownSpace = false;  // see kUnknownSpaceKey

  AffineMap toSpace;    // from voxel indices to the coordinates of the header's own space
  AffineMap fromSpace;  // from those coordinates to LPS
  // From voxel indices to LPS. An oriented 1-D or 2-D grid gets perpendicular extra axes.
  AffineMap toLps;
};

}  // namespace gput
