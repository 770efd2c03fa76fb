#include "ops/reslice/grid.h"

#include <algorithm>

#include "array/geometry/orientation.h"
#include "base/error.h"
#include "ops/convolve/resample.h"

namespace gput::ops {

Geometry gridOf(const Header& array, const std::vector<size_t>& spatial) {
  if (spatial.empty()) throw Error("this {} array has no spatial axis", array.shapeText());
  Geometry grid(array, spatial);
  grid.checkInvertible();
  if (grid.isOriented() && !grid.header.hasOrigin())
    grid.header.origin.assign(grid.header.spaceDimension, 0);
  return grid;
}

Geometry upright(const Geometry& grid, const AffineMap& move) {
  if (!grid.isOriented()) {
    throw Error("it has no orientation to set upright; `geometry --axes` gives it one");
  }
  const AffineMap moved = move * grid.toLps;
  const AffineMap toIndex = moved.inverse();
  const size_t count = grid.header.axes.size();
  const std::vector<Side> sides = nearestSides(moved, 3);
  Geometry covering = grid;
  AffineMap& placed = covering.toLps = {{}, moved.ofPoint(0.5 * (grid.sizes() - Vector3{1, 1, 1}))};
  for (size_t i = 0; i < 3; ++i) {
    const auto [coordinate, sign] = sides[i];
    // Slices that are upright already, and only slide along each other, stay where they are.
    const Vector3 normal = toIndex.transposed().columns[i];
    const bool staysPut = std::abs(unit(normal)[coordinate]) > 1 - 1e-12;
    const double step =
        staysPut ? std::abs(moved.columns[i][coordinate]) : length(moved.columns[i]);
    placed.columns[i][coordinate] = sign * step;
    if (i >= count) continue;
    double extent = 0;
    for (size_t j = 0; j < count; ++j)
      extent += grid.sizes()[j] * std::abs(moved.columns[j][coordinate]);
    // Other programs round their directions.
    constexpr double kNegligible = 0.01;
    Axis& axis = covering.header.axes[i];
    axis.resize(roundedSize(std::ceil(extent / step - kNegligible), i));
    axis.thickness = kUnset;
    placed.shift[coordinate] -= sign * step * static_cast<double>(axis.size - 1) / 2;
  }
  const AffineMap stated = grid.fromSpace.inverse() * placed;
  for (size_t i = 0; i < count; ++i) {
    setFirstThree(covering.header.axes[i].direction, stated.columns[i]);
  }
  setFirstThree(covering.header.origin, stated.shift);
  return covering;
}

Geometry evenlySliced(const Geometry& grid, const std::vector<double>& slicePositions) {
  std::vector<double> gaps;
  for (size_t i = 1; i < slicePositions.size(); ++i)
    gaps.push_back(slicePositions[i] - slicePositions[i - 1]);
  std::ranges::sort(gaps);
  // One pair of very close slices must not multiply the size.
  const double gap = std::max(gaps[0], gaps[(gaps.size() - 1) / 2] / 4);
  Header header = grid.header;
  Axis& slices = header.axes[2];
  slices.size = 1 + roundedSize(slicePositions.back() / gap, 2);
  for (double& component : slices.direction)
    component = component * slicePositions.back() / static_cast<double>(slices.size - 1);
  return gridOf(header, {0, 1, 2});
}

Geometry respaced(const Geometry& grid, const std::vector<std::optional<Length>>& spacings) {
  Header before = grid.header;
  const auto hasSpacing = [](const Axis& axis) { return axis.worldStep() > 0; };
  if (std::ranges::none_of(before.axes, hasSpacing)) {
    for (size_t i = 0; i < spacings.size(); ++i) {
      if (spacings[i] && spacings[i]->unit.empty()) before.axes[i].spacing = 1;
    }
  }
  Geometry result = grid;
  result.header = before;
  AffineMap toBefore;
  for (size_t i = 0; i < spacings.size(); ++i) {
    if (!spacings[i]) continue;
    const bool cells = before.axes[i].centering != Centering::Node;
    const Sampling sampling = samplingAt(*spacings[i], before, i, cells);
    describeSampling(result.header, i, sampling, spacings[i]);
    toBefore.columns[i][i] = 1 / sampling.ratio();
    toBefore.shift[i] = sampling.position(0);
  }
  result.toLps = grid.toLps * toBefore;
  return result;
}

}  // namespace gput::ops
