#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace gput {

using Vector3 = std::array<double, 3>;

inline Vector3 operator+(const Vector3& a, const Vector3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Vector3 operator*(double factor, const Vector3& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline Vector3 operator-(const Vector3& a, const Vector3& b) { return a + -1 * b; }

inline double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Vector3& a) { return std::sqrt(dot(a, a)); }

inline Vector3 unit(const Vector3& a) { return 1 / length(a) * a; }

// Convert from and to a header's vectors, which may have more or fewer than three components.
inline Vector3 firstThree(const std::vector<double>& vector) {
  Vector3 three{};
  std::copy_n(vector.begin(), std::min<size_t>(3, vector.size()), three.begin());
  return three;
}

// Adding 0 turns -0 into 0, which is how a header should print it.
inline void setFirstThree(std::vector<double>& vector, const Vector3& three) {
  for (size_t i = 0; i < std::min<size_t>(3, vector.size()); ++i) vector[i] = three[i] + 0;
}

// Returns `a` rotated anticlockwise about `axis`, a unit vector.
inline Vector3 rotated(const Vector3& a, const Vector3& axis, double radians) {
  const Vector3 along = dot(a, axis) * axis;
  return along + std::cos(radians) * (a - along) + std::sin(radians) * cross(axis, a);
}

}  // namespace gput
