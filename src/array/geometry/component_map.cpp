#include "array/geometry/component_map.h"

namespace gput {
namespace {

// Headers hold rounded directions, which must not turn a swap of two components into a blend.
AffineMap withExactRightAngles(const AffineMap& turn) {
  constexpr double kRounding = 1e-6;
  AffineMap exact = turn;
  for (Vector3& column : exact.columns) {
    for (double& entry : column) {
      if (std::abs(entry - std::round(entry)) > kRounding) return turn;
      entry = std::round(entry);
    }
  }
  return exact;
}

}  // namespace

ComponentMap ComponentMap::ofVectors(size_t axis, const AffineMap& turn) {
  ComponentMap map{axis};
  for (const Vector3& row : withExactRightAngles(turn).transposed().columns) {
    map.weights.emplace_back(row.begin(), row.end());
  }
  return map;
}

ComponentMap ComponentMap::ofTensors(size_t axis, const AffineMap& turn) {
  constexpr std::array<std::array<size_t, 2>, 6> kEntries{
      {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}};
  const std::array<Vector3, 3> rows = withExactRightAngles(turn).transposed().columns;
  ComponentMap map{axis};
  for (const auto& [i, j] : kEntries) {
    std::vector<double>& weights = map.weights.emplace_back();
    for (const auto& [k, l] : kEntries) {
      weights.push_back(rows[i][k] * rows[j][l] + (k != l ? rows[i][l] * rows[j][k] : 0));
    }
  }
  return map;
}

bool ComponentMap::changesNothing() const {
  for (size_t i = 0; i < weights.size(); ++i) {
    for (size_t j = 0; j < weights[i].size(); ++j) {
      if (weights[i][j] != (i == j ? 1 : 0)) return false;
    }
  }
  return !hasConfidence;
}

}  // namespace gput
