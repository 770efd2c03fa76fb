#include "core/affine.h"

namespace gput {

Affine Affine::scaling(const Vector3& factors) {
  Affine scaled;
  for (size_t i = 0; i < 3; ++i) scaled.columns[i][i] = factors[i];
  return scaled;
}

Vector3 Affine::ofVector(const Vector3& vector) const {
  return vector[0] * columns[0] + vector[1] * columns[1] + vector[2] * columns[2];
}

bool Affine::isInvertible() const {
  const auto& [x, y, z] = columns;
  return std::abs(dot(unit(x), cross(unit(y), unit(z)))) > 1e-9 &&
         std::isnormal(dot(x, cross(y, z))) && std::isfinite(length(shift));
}

Affine Affine::inverse() const {
  const auto& [x, y, z] = columns;
  Affine inverted = Affine{{cross(y, z), cross(z, x), cross(x, y)}}.transposed();
  const double volume = dot(x, cross(y, z));
  for (Vector3& column : inverted.columns) {
    for (double& entry : column) entry /= volume;
  }
  inverted.shift = -1 * inverted.ofVector(shift);
  return inverted;
}

Affine Affine::transposed() const {
  Affine turned;
  for (size_t i = 0; i < 3; ++i) turned.columns[i] = {columns[0][i], columns[1][i], columns[2][i]};
  return turned;
}

// Newton's iteration for the polar decomposition, which at least halves any stretch each time.
Affine Affine::withoutStretch() const {
  Affine nearer{columns};
  for (int turn = 0; turn < 64; ++turn) {
    const Affine dual = nearer.inverse().transposed();
    for (size_t i = 0; i < 3; ++i) nearer.columns[i] = 0.5 * (nearer.columns[i] + dual.columns[i]);
  }
  return nearer;
}

Affine operator*(const Affine& second, const Affine& first) {
  Affine both{.shift = second.ofPoint(first.shift)};
  for (size_t i = 0; i < 3; ++i) both.columns[i] = second.ofVector(first.columns[i]);
  return both;
}

}  // namespace gput
