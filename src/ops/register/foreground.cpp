#include "ops/register/foreground.h"

#include <random>

#include "ops/reduce/collect.h"

namespace gput::ops {
namespace {

constexpr int64_t kOverviewVoxels = 1 << 17;

Vector3 inDoubles(const Sizes3& at) {
  return {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])};
}

// Calls `visit` with each voxel's number and its indices.
template <class Visitor>
void forEachVoxel(const Sizes3& sizes, const Visitor& visit) {
  size_t number = 0;
  for (int64_t z = 0; z < sizes[2]; ++z) {
    for (int64_t y = 0; y < sizes[1]; ++y) {
      for (int64_t x = 0; x < sizes[0]; ++x) visit(number++, Sizes3{x, y, z});
    }
  }
}

// The background is dark, unless the edges of the image are nearly all bright, as on a slide.
bool hasBrightBackground(const std::vector<double>& samples, const PlacedGrid& grid) {
  int64_t balance = 0;
  forEachVoxel(grid.sizes, [&](size_t number, const Sizes3& at) {
    size_t faces = 0;
    for (size_t i = 0; i < grid.dimensions(); ++i)
      faces += at[i] == 0 || at[i] + 1 == grid.sizes[i];
    if (faces + 1 >= grid.dimensions()) balance += samples[number] > 0.85 ? 1 : -2;
  });
  return balance > 0;
}

std::vector<uint8_t> dilated(std::vector<uint8_t> mask, const Sizes3& sizes) {
  size_t stride = 1;
  for (size_t axis = 0; axis < 3; stride *= sizes[axis++]) {
    const std::vector<uint8_t> before = mask;
    forEachVoxel(sizes, [&](size_t number, const Sizes3& at) {
      if (at[axis] == 0) return;
      mask[number] |= before[number - stride];
      mask[number - stride] |= before[number];
    });
  }
  return mask;
}

}  // namespace

Foreground::Foreground(Graph& graph, Pyramid& scan)
    : grid_(scan.grid().limitedTo(kOverviewVoxels)), bounds_{{3, {INT64_MAX, 0}}} {
  const std::vector<double> samples = collect(graph, scan.level(grid_).array);
  background = hasBrightBackground(samples, grid_) ? 1 : 0;
  double contrast = 0;
  for (const double value : samples) contrast = std::max(contrast, std::abs(value - background));
  for (const double value : samples) {
    isSet_.push_back(contrast == 0 || std::abs(value - background) >= 0.1 * contrast);
  }
  const auto widened = [&](std::vector<uint8_t> mask, int voxels) {
    for (int i = 0; i < voxels; ++i) mask = dilated(std::move(mask), grid_.sizes);
    for (size_t i = 0; i < samples.size(); ++i) mask[i] = mask[i] != 0 && !std::isnan(samples[i]);
    return mask;
  };
  isSet_ = widened(std::move(isSet_), 1);
  if (std::ranges::count(isSet_, 1) == 0) isSet_.assign(samples.size(), 1);

  std::vector<double> deviations{0};
  for (size_t i = 0; i < samples.size(); ++i) {
    if (isSet_[i] == 0 && !std::isnan(samples[i]))
      deviations.push_back(std::abs(samples[i] - background));
  }
  const auto most = deviations.begin() + std::ssize(deviations) * 9 / 10;
  std::ranges::nth_element(deviations, most);
  noise = *most;

  // Air that was measured says where the other scan's body is not. A blank may hide anything.
  isSampled_ = noise > 0.001 ? widened(isSet_, 4) : isSet_;

  double count = 0;
  Vector3 squares{};
  forEachVoxel(grid_.sizes, [&](size_t number, const Sizes3& at) {
    if (isSampled_[number] == 0) return;
    for (size_t i = 0; i < 3; ++i) {
      bounds_[i] = {std::min(bounds_[i].begin, at[i]), std::max(bounds_[i].end, at[i] + 1)};
    }
    if (isSet_[number] == 0) return;
    const Vector3 place = grid_.toWorld.ofVector(inDoubles(at));
    for (size_t i = 0; i < 3; ++i) {
      centre[i] += place[i];
      squares[i] += place[i] * place[i];
    }
    ++count;
  });
  centre = 1 / count * centre;
  for (size_t i = 0; i < 3; ++i) {
    spread[i] = std::sqrt(std::max(0.0, squares[i] / count - centre[i] * centre[i]));
  }
  centre = centre + grid_.toWorld.shift;
  const auto& [x, y, z] = grid_.toWorld.columns;
  const double voxelVolume = std::abs(dot(x, cross(y, z)));
  volume = count * voxelVolume;
  sampledVolume_ = static_cast<double>(std::ranges::count(isSampled_, 1)) * voxelVolume;
}

double Foreground::pointsAt(double spacing) const {
  double points = sampledVolume_;
  for (size_t i = 0; i < grid_.dimensions(); ++i) {
    points /= std::min(spacing, static_cast<double>(bounds_[i].size()) * grid_.spacing(i));
  }
  return points;
}

double Foreground::spacingFor(int64_t count) const {
  double spacing = grid_.finestSpacing() / 64;
  for (int i = 0; i < 2000 && pointsAt(spacing) > static_cast<double>(count); ++i) spacing *= 1.01;
  return spacing;
}

double Foreground::shareLacking(const Foreground& other, const AffineMap& fromOther) const {
  const AffineMap toVoxels = grid_.toWorld.inverse() * fromOther * other.grid_.toWorld;
  double inside = 0;
  double lacking = 0;
  forEachVoxel(other.grid_.sizes, [&](size_t theirs, const Sizes3& at) {
    if (other.isSet_[theirs] == 0) return;
    const Vector3 place = toVoxels.ofPoint(inDoubles(at));
    int64_t number = 0;
    for (size_t i = 3; i-- > 0 && number >= 0;) {
      const int64_t index = std::llround(place[i]);
      number = index < 0 || index >= grid_.sizes[i] ? -1 : number * grid_.sizes[i] + index;
    }
    if (number < 0) return;
    ++inside;
    lacking += isSet_[number] == 0 ? 1 : 0;
  });
  return lacking / std::max(1.0, inside);
}

// Visits the lattice by halving its longest side, again and again.
struct Foreground::Scatterer {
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
    if (of.isSampled_[number] != 0) points.push_back(of.grid_.toWorld.ofPoint(place));
  }

  const Foreground& of;
  Vector3 cellSize;  // in voxels of the coarse grid
  std::minstd_rand random;
  std::vector<Vector3> points;
};

std::vector<Vector3> Foreground::scatter(int64_t count) const {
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
