#include "figure/compose/panel.h"

#include "array/geometry/orientation.h"
#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/reslice/reslice.h"

namespace gput::figure {
namespace {

// A slice with finer voxels than pixels is sampled up to this much more finely, and averaged.
constexpr double kMostFineness = 4;

Geometry gridOf(const Scene& scene) {
  const Header& header = scene.array()->header();
  return ops::gridOf(header, Axes(header, scene.hints()).space).withAssumedSpacings();
}

// What programs write for an array whose place they were not told: in RAS or in LPS.
bool hasIdentityAffine(const Geometry& grid) {
  const AffineMap& map = grid.toSpace;
  for (size_t i = 0; i < grid.header.axes.size(); ++i) {
    if (length(map.columns[i]) != 1 || std::abs(map.columns[i][i]) != 1) return false;
  }
  return grid.isOriented() && length(map.shift) == 0;
}

// The bounds of `counts` voxels on each axis, from the index `first` on.
Bounds boundsOfBox(const AffineMap& toLps, const Vector3& first, const Vector3& counts) {
  const Vector3 middle = toLps.ofPoint(first + 0.5 * (counts - Vector3{1, 1, 1}));
  Vector3 reach{};
  for (size_t i = 0; i < 3; ++i) {
    for (size_t c = 0; c < 3; ++c) reach[c] += counts[i] / 2 * std::abs(toLps.columns[i][c]);
  }
  return {middle - reach, middle + reach};
}

Bounds boundsOfRegion(const AffineMap& toLps, const ops::Region& region) {
  Vector3 first{};
  Vector3 counts{};
  for (size_t i = 0; i < 3; ++i) {
    first[i] = static_cast<double>(region.box[i].begin);
    counts[i] = static_cast<double>(std::max<int64_t>(1, region.box[i].size()));
  }
  return boundsOfBox(toLps, first, counts);
}

}  // namespace

bool Bounds::meets(const Bounds& other) const {
  const auto overlapsOn = [&](size_t c) {
    return low[c] < other.high[c] && other.low[c] < high[c];
  };
  return overlapsOn(0) && overlapsOn(1) && overlapsOn(2);
}

Bounds Bounds::hull(const Bounds& other) const {
  Bounds both{};
  for (size_t c = 0; c < 3; ++c) {
    both.low[c] = std::min(low[c], other.low[c]);
    both.high[c] = std::max(high[c], other.high[c]);
  }
  return both;
}

std::optional<ops::Region> measureMask(Graph& graph, Array mask) {
  const ops::Regions regions(
      graph, {.array = mask, .hints = kNoChannels, .mask = mask, .measuresValues = false});
  return regions.size() > 0 ? std::optional(regions[0]) : std::nullopt;
}

std::array<Vector3, 2> directionsOf(Plane plane) {
  return {plane == Plane::Sagittal ? Vector3{0, 1, 0} : Vector3{1, 0, 0},
          plane == Plane::Axial ? Vector3{0, 1, 0} : Vector3{0, 0, -1}};
}

std::string_view sideLettersOf(Plane plane) {
  return std::array{"RLAP", "RLSI", "APSI"}[static_cast<size_t>(plane)];
}

Placement::Placement(const Scene& scene) : grid_(gridOf(scene)), toLps_(grid_.toLps) {
  const Header& header = scene.array()->header();
  const std::vector<size_t> space = Axes(header, scene.hints()).space;
  for (size_t i = 0; i < space.size(); ++i)
    statesSpacing_[i] = header.axes[space[i]].worldStep() > 0;
  const Vector3 sizes = grid_.sizes();
  const auto thin = std::find(sizes.rbegin(), sizes.rend(), 1);
  if (thin == sizes.rend()) return;
  const std::vector<Side> sides = nearestSides(toLps_, 3);
  for (size_t i = 0; i < 3; ++i) {
    const double step = length(std::exchange(toLps_.columns[i], {}));
    toLps_.columns[i][sides[i].coordinate] = sides[i].sign * step;
  }
  turn_ = toLps_ * grid_.toLps.inverse();
  onlyPlane_ = static_cast<Plane>(2 - sides[sizes.rend() - thin - 1].coordinate);
}

Placement Placement::of(const Scene& overlay) const {
  Placement placed(overlay);
  if (placed.grid_.sizes() == grid_.sizes() && !(grid_.isOriented() && placed.grid_.isOriented())) {
    grid_.checkSameOrder(placed.grid_);
    return *this;
  }
  if (grid_.isOriented() != placed.grid_.isOriented()) {
    throw Error(
        "only the {} has an orientation, and their sizes differ; `geometry --axes` gives the "
        "other one",
        grid_.isOriented() ? "scan" : "overlay");
  }
  if (!grid_.isOriented() && !(statesSpacing() && placed.statesSpacing())) {
    throw Error(
        "the overlay is {} and the scan {}, and without the spacings of both that cannot be "
        "placed; "
        "`resample` gives it the scan's sizes, or `geometry --spacing` its spacings",
        placed.grid_.header.shapeText(), grid_.header.shapeText());
  }
  if (!grid_.isOriented() && grid_.sizes()[2] == 1 && placed.grid_.sizes()[2] > 1) {
    throw Error(
        "the scan is one slice, and the overlay has {}; take one with `slice`, or if they are "
        "frames, say so with `axinfo -a 2 -k time`",
        placed.grid_.sizes()[2]);
  }
  placed.toLps_ = turn_ * placed.grid_.seenFrom(grid_, true).toLps;
  if (placed.grid_.sizes() == grid_.sizes() && hasIdentityAffine(placed.grid_) &&
      !fillsBoxOf(placed)) {
    throw Error(
        "the overlay has the scan's sizes but an identity affine, which would misplace it; "
        "`geometry --like SCAN` gives it the scan's grid");
  }
  return placed;
}

Vector3 Placement::centre() const { return pointOfIndex(0.5 * (grid_.sizes() - Vector3{1, 1, 1})); }

double Placement::extentAlong(const Vector3& direction) const {
  double extent = 0;
  for (size_t i = 0; i < 3; ++i)
    extent += grid_.sizes()[i] * std::abs(dot(toLps_.columns[i], direction));
  return extent;
}

double Placement::stepAlong(const Vector3& direction) const {
  return 1 / length(toLps_.inverse().ofVector(direction));
}

Bounds Placement::bounds() const { return boundsOfBox(toLps_, {}, grid_.sizes()); }

std::optional<Bounds> Placement::boundsOfMask(Graph& graph, Array mask) const {
  const std::optional<ops::Region> whole = measureMask(graph, mask);
  if (!whole) return std::nullopt;
  const Bounds bounds = boundsOfRegion(toLps_, *whole);
  const auto isUpright = [](const Vector3& step) { return std::ranges::count(step, 0.0) == 2; };
  if (std::ranges::all_of(toLps_.columns, isUpright)) return bounds;
  // A tilted box reaches well beyond what it holds.
  const auto isSet = [](ops::Expression value) {
    return ops::Expression(OP_IS_SET, {std::move(value)});
  };
  return sampledBounds(graph, mask, bounds, 192, 0, isSet).value_or(bounds);
}

std::optional<Bounds> Placement::boundsAbove(Graph& graph, Array channel, double level) const {
  const SampleType type = channel->header().type;
  const double outside = isFloating(type) ? kUnset : static_cast<double>(lowestValue(type));
  return sampledBounds(graph, channel, bounds(), 64, outside, [&](ops::Expression value) {
    return ops::Expression(OP_ABOVE, {std::move(value), level});
  });
}

std::optional<Bounds> Placement::sampledBounds(
    Graph& graph, Array channel, const Bounds& within, double most, double outside,
    const std::function<ops::Expression(ops::Expression)>& isInside) const {
  Vector3 sizes{};
  AffineMap toLps;
  for (size_t c = 0; c < 3; ++c) {
    const double extent = within.high[c] - within.low[c];
    sizes[c] = std::clamp(std::round(extent / stepAlong(toLps.columns[c])), 1.0, most);
    toLps.columns[c][c] = extent / sizes[c];
    toLps.shift[c] = within.low[c] + extent / sizes[c] / 2;
  }
  const Array points = reslice(graph, channel, sizes, 3, toLps, ops::Sampler::Nearest, outside);
  const std::optional<ops::Region> whole =
      measureMask(graph, ops::addPointwise(graph, {points,
                                                   isInside(ops::Expression(points)),
                                                   {SampleType::UChar, ops::Overflow::Never}}));
  return whole ? std::optional(boundsOfRegion(toLps, *whole)) : std::nullopt;
}

bool Placement::fillsBoxOf(const Placement& other) const {
  const AffineMap toIndex = toLps_.inverse();
  const auto reachesAsFar = [&](const Vector3& step) {
    return std::abs(other.extentAlong(step) - extentAlong(step)) < dot(step, step) / 2;
  };
  return length(toIndex.ofVector(other.centre() - centre())) < 0.5 &&
         std::ranges::all_of(toLps_.columns, reachesAsFar);
}

bool Placement::contains(const Vector3& point) const {
  const Vector3 offset = toLps_.inverse().ofVector(point - centre());
  const auto isWithin = [&](size_t i) { return std::abs(offset[i]) <= grid_.sizes()[i] / 2; };
  return isWithin(0) && isWithin(1) && isWithin(2);
}

Vector3 Placement::pointOfSpace(const Vector3& point) const {
  return (turn_ * grid_.fromSpace).ofPoint(point);
}

Vector3 Placement::inOwnSpace(const Vector3& point) const {
  return (turn_ * grid_.fromSpace).inverse().ofPoint(point);
}

Vector3 Placement::snapped(const Vector3& point) const {
  Vector3 index = indexOf(point);
  // The middle of an even size is a tie, which rounding errors must not settle.
  for (size_t i = 0; i < 3; ++i) {
    index[i] = std::clamp(std::floor(index[i] + 0.501), 0.0, grid_.sizes()[i] - 1);
  }
  return pointOfIndex(index);
}

Array Placement::sliceValues(Graph& graph, Array channel, ops::ValueRange range, const Panel& panel,
                             bool isThumbnail) const {
  double voxelsInPixel = 0;
  for (const Vector3& direction : directionsOf(panel.plane)) {
    voxelsInPixel = std::max(voxelsInPixel, panel.pixelSize / stepAlong(direction));
  }
  const double fineness = std::clamp(std::round(voxelsInPixel), 1.0, kMostFineness);
  const Panel fine = panel.finer(std::llround(fineness));
  const ops::Sampler sampler =
      isThumbnail && fineness > 1 ? ops::Sampler::Tent : ops::Sampler::Cubic;
  using ops::Expression;
  const auto floats = [&](Array model, Expression value) {
    return ops::addPointwise(graph, {model, std::move(value), {SampleType::Float}});
  };
  const double perValue = range.high == range.low ? 0 : 1 / (range.high - range.low);
  const Expression share(OP_MULTIPLY, {{OP_SUBTRACT, {Expression(channel), range.low}}, perValue});
  const auto smooth = [&](const Expression& value) {
    const Array sliced = slice(graph, floats(channel, value), fine, sampler, kUnset);
    return resized(graph, sliced, 0, panel.size, "box", SampleType::Float);
  };
  if (!isFloating(channel->header().type)) return smooth(share);

  // A sample that is not finite would spoil its neighbours, so it is put back afterwards.
  const auto isFinite = [](const Expression& value) {
    return Expression(OP_BELOW, {{OP_ABS, {value}}, 1e30});
  };
  const double nearZero = std::clamp(-range.low * perValue, 0.0, 1.0);
  const Array blended = smooth({OP_CHOOSE, {isFinite(share), share, nearZero}});
  const Expression nearest(
      slice(graph, floats(channel, share), panel, ops::Sampler::Nearest, kUnset));
  return floats(blended, {OP_CHOOSE, {isFinite(nearest), Expression(blended), nearest}});
}

Array Placement::slice(Graph& graph, Array channel, const Panel& panel, ops::Sampler sampler,
                       double outside) const {
  const auto [right, down] = directionsOf(panel.plane);
  const Vector3 sizes{static_cast<double>(panel.size[0]), static_cast<double>(panel.size[1]), 1};
  AffineMap toLps{
      {panel.pixelSize * right, panel.pixelSize * down, panel.pixelSize * cross(right, down)}};
  toLps.shift = panel.centre - toLps.ofVector(0.5 * (sizes - Vector3{1, 1, 1}));
  return reslice(graph, channel, sizes, 2, toLps, sampler, outside);
}

Array Placement::onGridIn(const Placement& other, const Vector3& sizes, const AffineMap& toOther,
                          Graph& graph, Array channel) const {
  return reslice(graph, channel, sizes, 3, other.toLps_ * toOther, ops::Sampler::Nearest, 0);
}

Array Placement::reslice(Graph& graph, Array channel, const Vector3& sizes, size_t dimension,
                         const AffineMap& toLps, ops::Sampler sampler, double outside) const {
  Geometry grid(
      makeHeader(SampleType::Float, std::vector<int64_t>(sizes.begin(), sizes.begin() + dimension)),
      ops::axesInOrder(dimension));
  grid.toLps = toLps;
  const AxisHints hints{grid_.header.axes.size()};
  const Geometry stated(channel->header(), Axes(channel->header(), hints).space);
  return ops::reslice(graph, channel,
                      {grid, stated.toLps * toLps_.inverse(), sampler, outside, hints, true});
}

}  // namespace gput::figure
