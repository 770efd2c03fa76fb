#include "ops/render/grid.h"

#include <algorithm>

#include "core/error.h"
#include "core/orientation.h"
#include "core/world_grid.h"
#include "ops/convolve/resample.h"

namespace gput::ops {
namespace {

bool hasSpacing(const Axis& axis) { return axis.worldStep() > 0; }

// From the edge of an axis to its first sample, in steps.
double marginOf(const Axis& axis) { return axis.centering == Centering::Node ? 0 : 0.5; }

// What a length along an axis of one header is in the other's unit.
double unitRatio(const Header& from, const Header& to, size_t axis) {
  const double ratio = inNanometres(unitOf(from, axis)) / inNanometres(unitOf(to, axis));
  return std::isnormal(ratio) ? ratio : 1;
}

}  // namespace

Grid::Grid(const Header& array, const std::vector<size_t>& spatial)
    : header(gridAlong(array, spatial)) {
  if (spatial.empty()) throw Error("this {} array has no spatial axis", array.shapeText());
  if (const auto code = valueOfKey(array, kFormCodeKey)) {
    header.keyValues.emplace_back(kFormCodeKey, *code);
  }
  if (std::ranges::any_of(header.axes, [](const Axis& axis) { return !axis.direction.empty(); })) {
    toLps = indexToLps(array, spatial);
    fromSpace = spaceToLps(array);
    if (header.origin.empty() || std::isnan(header.origin[0])) {
      header.origin.assign(header.spaceDimension, 0);
    }
  } else {
    toLps = indexToSpace(header);
  }
}

Vector3 Grid::sizes() const {
  Vector3 counts{1, 1, 1};
  for (size_t i = 0; i < header.axes.size(); ++i) {
    counts[i] = static_cast<double>(header.axes[i].size);
  }
  return counts;
}

Grid Grid::seenFrom(const Grid& other, bool sharesCorner) const {
  if (isOriented() != other.isOriented()) {
    throw Error("the {} has no orientation, and the other has; `geometry --axes` gives it one",
                isOriented() ? "input" : "reference");
  }
  Grid seen = *this;
  if (isOriented()) {
    const double ratio = unitRatio(header, other.header, 0);
    AffineMap change = AffineMap::scaling({ratio, ratio, ratio});
    if (header.space.empty() || other.header.space.empty()) {
      change = change * spaceToLps(header) * spaceToLps(other.header);
    }
    seen.toLps = change * toLps;
    seen.fromSpace = change * fromSpace;
    return seen;
  }
  for (size_t i = 0; i < std::min(header.axes.size(), other.header.axes.size()); ++i) {
    const Axis& own = header.axes[i];
    const Axis& theirs = other.header.axes[i];
    if (const Axis& spaced = hasSpacing(own) ? own : theirs;
        hasSpacing(own) != hasSpacing(theirs) && inNanometres(spaced.unit) > 0) {
      throw Error("only the {} has a spacing on axis {}; `geometry --spacing` gives the other one",
                  hasSpacing(own) ? "reference" : "input", i);
    }
    const double ratio = unitRatio(header, other.header, i);
    const double step = seen.toLps.columns[i][i] *= ratio;
    seen.toLps.shift[i] *= ratio;
    if (!sharesCorner || !std::isnan(own.min + theirs.min)) continue;
    // An axis that has been flipped ends at that edge.
    const double theirStep = other.toLps.columns[i][i];
    const double edge = other.toLps.shift[i] + std::min(0.0, (other.sizes()[i] - 1) * theirStep) -
                        marginOf(theirs) * std::abs(theirStep);
    seen.toLps.shift[i] =
        edge + marginOf(own) * std::abs(step) - std::min(0.0, (sizes()[i] - 1) * step);
  }
  return seen;
}

Grid Grid::upright(const AffineMap& move) const {
  if (!isOriented()) {
    throw Error("it has no orientation to set upright; `geometry --axes` gives it one");
  }
  const AffineMap moved = move * toLps;
  const AffineMap toIndex = moved.inverse();
  const size_t count = header.axes.size();
  const std::vector<Side> sides = nearestSides(moved, 3);
  Grid covering = *this;
  AffineMap& placed = covering.toLps = {{}, moved.ofPoint(0.5 * (sizes() - Vector3{1, 1, 1}))};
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
      extent += sizes()[j] * std::abs(moved.columns[j][coordinate]);
    // Other programs round their directions.
    constexpr double kNegligible = 0.01;
    Axis& axis = covering.header.axes[i];
    axis.resize(roundedSize(std::ceil(extent / step - kNegligible), i));
    axis.thickness = kUnset;
    placed.shift[coordinate] -= sign * step * static_cast<double>(axis.size - 1) / 2;
  }
  const AffineMap stated = fromSpace.inverse() * placed;
  for (size_t i = 0; i < count; ++i) {
    setFirstThree(covering.header.axes[i].direction, stated.columns[i]);
  }
  setFirstThree(covering.header.origin, stated.shift);
  return covering;
}

Grid Grid::respaced(const std::vector<std::optional<Length>>& spacings) const {
  Header before = header;
  if (std::ranges::none_of(before.axes, hasSpacing)) {
    for (size_t i = 0; i < spacings.size(); ++i) {
      if (spacings[i] && spacings[i]->unit.empty()) before.axes[i].spacing = 1;
    }
  }
  Grid made = *this;
  made.header = before;
  AffineMap toBefore;
  for (size_t i = 0; i < spacings.size(); ++i) {
    if (!spacings[i]) continue;
    const bool cells = before.axes[i].centering != Centering::Node;
    const Sampling sampling = samplingAt(*spacings[i], before, i, cells);
    describeSampling(made.header, i, sampling, spacings[i]);
    toBefore.columns[i][i] = 1 / sampling.ratio();
    toBefore.shift[i] = sampling.position(0);
  }
  made.toLps = toLps * toBefore;
  return made;
}

}  // namespace gput::ops
