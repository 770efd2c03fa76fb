#include "array/geometry/affine_map.h"

namespace gput {

AffineMap AffineMap::scaling(const Vector3& factors) {
  AffineMap scaled;
  for (size_t i = 0; i < 3; ++i) scaled.columns[i][i] = factors[i];
  return scaled;
}

Vector3 AffineMap::ofVector(const Vector3& vector) const {
  return vector[0] * columns[0] + vector[1] * columns[1] + vector[2] * columns[2];
}

bool AffineMap::isInvertible() const {
  const auto& [x, y, z] = columns;
  return std::abs(dot(unit(x), cross(unit(y), unit(z)))) > 1e-9 &&
         std::isnormal(dot(x, cross(y, z))) && std::isfinite(length(shift));
}

AffineMap AffineMap::inverse() const {
  const auto& [x, y, z] = columns;
  AffineMap inverted = AffineMap{{cross(y, z), cross(z, x), cross(x, y)}}.transposed();
  const double volume = dot(x, cross(y, z));
  for (Vector3& column : inverted.columns) {
    for (double& entry : column) entry /= volume;
  }
  inverted.shift = -1 * inverted.ofVector(shift);
  return inverted;
}

AffineMap AffineMap::transposed() const {
  AffineMap turned;
  for (size_t i = 0; i < 3; ++i) turned.columns[i] = {columns[0][i], columns[1][i], columns[2][i]};
  return turned;
}

// Newton's iteration for the polar decomposition, which at least halves any stretch each time.
AffineMap AffineMap::withoutStretch() const {
  AffineMap nearer{columns};
  for (int turn = 0; turn < 64; ++turn) {
    const AffineMap dual = nearer.inverse().transposed();
    for (size_t i = 0; i < 3; ++i) nearer.columns[i] = 0.5 * (nearer.columns[i] + dual.columns[i]);
  }
  return nearer;
}

AffineMap operator*(const AffineMap& second, const AffineMap& first) {
  AffineMap both{.shift = second.ofPoint(first.shift)};
  for (size_t i = 0; i < 3; ++i) both.columns[i] = second.ofVector(first.columns[i]);
  return both;
}

}  // namespace gput
