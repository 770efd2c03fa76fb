#include "ops/reslice/displacements.h"

namespace gput::ops {

Displacements Displacements::after(const AffineMap& map) const {
  Displacements mapped = *this;
  mapped.matrix = map * matrix;
  return mapped;
}

std::pair<Vector3, Vector3> Displacements::bounds() const {
  Vector3 low{};
  Vector3 high{};
  for (size_t i = 0; i < 3; ++i) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const double one = matrix.columns[i][axis] * least[i];
      const double other = matrix.columns[i][axis] * greatest[i];
      // Kernels multiply in floats.
      const double rounding = 1e-5 * std::max(std::abs(one), std::abs(other));
      low[axis] += std::min(one, other) - rounding;
      high[axis] += std::max(one, other) + rounding;
    }
  }
  return {low, high};
}

// Where the components lie apart, a box of each is one run of a file, and needs no copy.
void Displacements::addNeeds(size_t input, const Ranges3& voxels, Part& part) const {
  const size_t componentAxis = axes.layers[0];
  Box box{std::vector(axes.spatial.size() + 1, Range{0, components})};
  for (size_t i = 0; i < axes.spatial.size(); ++i) box[axes.spatial[i]] = voxels[i];
  for (int64_t i = 0; i < 3; ++i) {
    if (componentAxis > axes.spatial.back())
      box[componentAxis] = Range{0, 1} + std::min(i, components - 1);
    part.needs.push_back({input, box});
  }
}

void Displacements::addArguments(std::span<const Tile> tiles, const Ranges3& voxels,
                                 std::vector<gpu::Argument>& arguments) const {
  FieldTile field{};
  std::array<int32_t, 3> sizes{};
  axes.measure(tiles[0].box, sizes.data(), field.stride);
  setColumns(field.matrix, matrix);
  for (int64_t i = 0; i < 3; ++i) {
    Box first = tiles[i].box;
    for (size_t j = 0; j < axes.spatial.size(); ++j) first[axes.spatial[j]] = voxels[j];
    first[axes.layers[0]].begin = std::min(i, components - 1);
    field.start[i] = static_cast<int32_t>(tiles[i].box.offsetOf(first));
    arguments.emplace_back(tiles[i].buffer);
  }
  arguments.emplace_back(field);
}

void setColumns(std::span<float[3], 3> columns, const AffineMap& map) {  // NOLINT(*-c-arrays)
  for (size_t i = 0; i < 9; ++i)
    columns[i / 3][i % 3] = static_cast<float>(map.columns[i / 3][i % 3]);
}

}  // namespace gput::ops
