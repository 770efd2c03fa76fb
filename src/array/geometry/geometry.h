#pragma once

#include <optional>

#include "array/geometry/affine_map.h"
#include "array/header.h"

namespace gput {

// As ITK names NIfTI's field. It tells a template's space from the scanner's, and 0 marks
// directions that are only a guess, unless there is a qform_code too.
inline constexpr const char* kFormCodeKey = "sform_code";

// One axis of a grid, and whether it runs against the axis that it is matched to.
struct AxisMatch {
  size_t axis = 0;
  bool isReversed = false;

  bool operator==(const AxisMatch&) const = default;
};

// Where the samples of an array lie in the world. Every command and format asks this one type.
//
// The world is LPS, in `unit`. A space with no name is LPS, as in ITK. Axes with no direction run
// along x, y and z by their spacings, or else by 1, from their minimum or else from a sample at 0.
struct Geometry {
  // Of up to three axes, which are those of space unless they are listed.
  explicit Geometry(const Header& array);
  Geometry(const Header& array, const std::vector<size_t>& axes);

  // Whether the header states the directions of these axes, and whether it also names the sides.
  [[nodiscard]] bool isOriented() const;
  [[nodiscard]] bool namesSides() const;

  [[nodiscard]] bool isSpaced(size_t axis) const { return header.axes[axis].worldStep() > 0; }
  [[nodiscard]] bool isSheared() const;

  // 1 for an axis that it lacks.
  [[nodiscard]] Vector3 sizes() const;

  // A length or an area, with fewer than three axes. Unset when only some axes have a spacing.
  [[nodiscard]] double voxelVolume() const;

  // Throws Error when it has no axis, or its directions lie in one plane.
  void checkInvertible() const;

  // For drawing: an axis with no spacing takes the finest that has a unit, or else 1.
  [[nodiscard]] Geometry withAssumedSpacings() const;

  // What a length here is in the other's unit. 1 unless both units are known.
  [[nodiscard]] double unitRatioTo(const Geometry& other) const;

  // In the other's unit. With `sharesCorner`, axes that do not say where they start begin at the
  // same edge. Throws Error when only one of the two has an orientation or a spacing.
  [[nodiscard]] Geometry seenFrom(const Geometry& other, bool sharesCorner) const;

  // For each axis of `model`, the one here that is parallel to it. Without two orientations to
  // compare, axes match in order. Unset when some axis has no match.
  [[nodiscard]] std::optional<std::vector<AxisMatch>> matchAxes(const Geometry& model) const;

  // Whether the sizes are equal and, as far as both headers say, each sample lies at one place.
  [[nodiscard]] bool coincidesWith(const Geometry& other) const;

  // These axes and their space, with all lengths in one unit.
  Header header;

  // As "um" or "mm", or empty. An anatomical space with no unit is in millimetres.
  std::string unit;

  // From positions on the axes to the header's own coordinates, and from those to the world.
  AffineMap toSpace;
  AffineMap fromSpace;

  // Both in one. Axes that an oriented grid lacks stand at right angles to the others.
  AffineMap toLps;
};

}  // namespace gput
