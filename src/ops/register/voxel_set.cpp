#include "ops/register/voxel_set.h"

#include <random>

namespace gput::ops {

VoxelSet::VoxelSet(const PlacedGrid& grid, std::vector<uint8_t> isSet)
    : grid_(grid),
      toVoxels_(grid.toWorld.inverse()),
      isSet_(std::move(isSet)),
      bounds_{{3, {INT64_MAX, 0}}} {
  double count = 0;
  Vector3 squares{};
  forEachVoxel(grid_.sizes, [&](size_t number, const Sizes3& at) {
    if (isSet_[number] == 0) return;
    const Vector3 place = grid_.toWorld.ofVector(inDoubles(at));
    for (size_t i = 0; i < 3; ++i) {
      centre[i] += place[i];
      squares[i] += place[i] * place[i];
      bounds_[i] = {std::min(bounds_[i].begin, at[i]), std::max(bounds_[i].end, at[i] + 1)};
    }
    ++count;
  });
  centre = 1 / count * centre;
  for (size_t i = 0; i < 3; ++i) {
    spread[i] = std::sqrt(std::max(0.0, squares[i] / count - centre[i] * centre[i]));
  }
  centre = centre + grid_.toWorld.shift;
  volume = count * grid_.voxelVolume();
}

double VoxelSet::pointsAt(double spacing) const {
  double points = volume;
  for (size_t i = 0; i < grid_.dimensions(); ++i) {
    points /= std::min(spacing, static_cast<double>(bounds_[i].size()) * grid_.spacing(i));
  }
  return points;
}

double VoxelSet::spacingFor(int64_t count) const {
  double spacing = grid_.finestSpacing() / 64;
  for (int i = 0; i < 2000 && pointsAt(spacing) > static_cast<double>(count); ++i) spacing *= 1.01;
  return spacing;
}

std::optional<bool> VoxelSet::holds(const Vector3& point) const {
  const Vector3 place = toVoxels_.ofPoint(point);
  int64_t number = 0;
  for (size_t i = 3; i-- > 0;) {
    const int64_t index = std::llround(place[i]);
    if (index < 0 || index >= grid_.sizes[i]) return std::nullopt;
    number = number * grid_.sizes[i] + index;
  }
  return isSet_[number] != 0;
}

double VoxelSet::shareLacking(const VoxelSet& other, const AffineMap& fromOther) const {
  const AffineMap toWorld = fromOther * other.grid_.toWorld;
  double inside = 0;
  double lacking = 0;
  forEachVoxel(other.grid_.sizes, [&](size_t theirs, const Sizes3& at) {
    if (other.isSet_[theirs] == 0) return;
    const std::optional<bool> isHeld = holds(toWorld.ofPoint(inDoubles(at)));
    inside += isHeld.has_value() ? 1 : 0;
    lacking += isHeld == false ? 1 : 0;
  });
  return lacking / std::max(1.0, inside);
}

// Visits the lattice by halving its longest side, again and again.
struct VoxelSet::Scatterer {
  void visit(std::array<Range, 3> cells) {
    Range& longest = *std::ranges::max_element(cells, {}, &Range::size);
    if (longest.size() > 1) {
      const Range whole = longest;
      longest.end = whole.begin + whole.size() / 2;
      visit(cells);
      longest = {longest.end, whole.end};
      return visit(cells);
    }
    Vector3 place{};
    int64_t number = 0;
    for (size_t i = of.grid_.dimensions(); i-- > 0;) {
      const double jitter = static_cast<double>(random()) / std::minstd_rand::modulus;
      const double fromEdge = static_cast<double>(of.bounds_[i].begin) +
                              (static_cast<double>(cells[i].begin) + jitter) * cellSize[i];
      number = number * of.grid_.sizes[i] + static_cast<int64_t>(fromEdge);
      place[i] = fromEdge - 0.5;
    }
    if (of.isSet_[number] != 0) points.push_back(of.grid_.toWorld.ofPoint(place));
  }

  const VoxelSet& of;
  Vector3 cellSize;  // in voxels of the coarse grid
  std::minstd_rand random;
  std::vector<Vector3> points;
};

std::vector<Vector3> VoxelSet::scatter(int64_t count) const {
  const double spacing = spacingFor(count);
  Scatterer scatterer{*this};
  std::array<Range, 3> cells{{{0, 1}, {0, 1}, {0, 1}}};
  for (size_t i = 0; i < grid_.dimensions(); ++i) {
    const auto extent = static_cast<double>(bounds_[i].size());
    cells[i].end = std::max<int64_t>(1, std::llround(extent * grid_.spacing(i) / spacing));
    scatterer.cellSize[i] = extent / static_cast<double>(cells[i].end);
  }
  scatterer.visit(cells);
  return std::move(scatterer.points);
}

}  // namespace gput::ops
