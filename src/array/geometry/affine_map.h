#pragma once

#include "array/geometry/vector3.h"

namespace gput {

// A 3-D affine transform: p maps to p[0] * columns[0] + p[1] * columns[1] + p[2] * columns[2] +
// shift. The default is the identity.
struct AffineMap {
  std::array<Vector3, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector3 shift{};

  static AffineMap scaling(const Vector3& factors);
  static AffineMap translation(const Vector3& by) { return {.shift = by}; }

  [[nodiscard]] Vector3 ofVector(const Vector3& vector) const;
  [[nodiscard]] Vector3 ofPoint(const Vector3& point) const { return ofVector(point) + shift; }

  // False if the columns are nearly coplanar, or any number is not finite.
  [[nodiscard]] bool isInvertible() const;
  [[nodiscard]] AffineMap inverse() const;

  // These drop the shift. withoutStretch() returns the nearest rotation or reflection.
  [[nodiscard]] AffineMap transposed() const;
  [[nodiscard]] AffineMap withoutStretch() const;

  bool operator==(const AffineMap&) const = default;
};

inline double determinantOf(const AffineMap& map) {
  return dot(map.columns[0], cross(map.columns[1], map.columns[2]));
}

AffineMap operator*(const AffineMap& second, const AffineMap& first);

}  // namespace gput
