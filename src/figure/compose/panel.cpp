#include "figure/compose/panel.h"

#include "array/geometry/orientation.h"
#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/render/volume_space.h"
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

}  // namespace

std::array<Vector3, 2> directionsOf(Plane plane) {
  return {plane == Plane::Sagittal ? Vector3{0, 1, 0} : Vector3{1, 0, 0},
          plane == Plane::Axial ? Vector3{0, 1, 0} : Vector3{0, 0, -1}};
}

std::string_view sideLettersOf(Plane plane) {
  return std::array{"RLAP", "RLSI", "APSI"}[static_cast<size_t>(plane)];
}

Placement::Placement(const Scene& scene) : grid_(gridOf(scene)), toLps_(grid_.toLps) {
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
    return *this;
  }
  if (grid_.isOriented() != placed.grid_.isOriented()) {
    throw Error(
        "only the {} has an orientation, and their sizes differ; `geometry --axes` gives the "
        "other one",
        grid_.isOriented() ? "scan" : "overlay");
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

Vector3 Placement::snapped(const Vector3& point) const {
  Vector3 index = toLps_.inverse().ofPoint(point);
  // The middle of an even size is a tie, which rounding errors must not settle.
  for (size_t i = 0; i < 3; ++i) {
    index[i] = std::clamp(std::floor(index[i] + 0.501), 0.0, grid_.sizes()[i] - 1);
  }
  return pointOfIndex(index);
}

Array Placement::sliceValues(Graph& graph, Array channel, ops::ValueRange range,
                             const Panel& panel) const {
  double voxelsInPixel = 0;
  for (const Vector3& direction : directionsOf(panel.plane)) {
    voxelsInPixel =
        std::max(voxelsInPixel, panel.pixelSize * length(toLps_.inverse().ofVector(direction)));
  }
  const double fineness = std::clamp(std::round(voxelsInPixel), 1.0, kMostFineness);
  Panel fine = panel;
  fine.pixelSize /= fineness;
  for (int64_t& size : fine.size) size *= std::llround(fineness);
  using ops::Expression;
  const auto floats = [&](Array model, Expression value) {
    return ops::addPointwise(graph, {model, std::move(value), {SampleType::Float}});
  };
  const double perValue = range.high == range.low ? 0 : 1 / (range.high - range.low);
  const Expression share(OP_MULTIPLY, {{OP_SUBTRACT, {Expression(channel), range.low}}, perValue});
  const auto smooth = [&](const Expression& value) {
    const Array sliced = slice(graph, floats(channel, value), fine, ops::Sampler::Cubic, kUnset);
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

Array Placement::sliceLabels(Graph& graph, Array layer, const Panel& panel) const {
  return slice(graph, layer, panel, ops::Sampler::Nearest, 0);
}

Array Placement::slice(Graph& graph, Array channel, const Panel& panel, ops::Sampler sampler,
                       double background) const {
  Geometry pixels(makeHeader(SampleType::Float, {panel.size[0], panel.size[1]}), {0, 1});
  const auto [right, down] = directionsOf(panel.plane);
  pixels.toLps = {{panel.pixelSize * right, panel.pixelSize * down, cross(right, down)}};
  pixels.toLps.shift =
      panel.centre - pixels.toLps.ofVector(0.5 * (pixels.sizes() - Vector3{1, 1, 1}));
  const AxisHints hints{grid_.header.axes.size()};
  const Geometry stated(channel->header(), Axes(channel->header(), hints).space);
  return ops::reslice(graph, channel,
                      {pixels, stated.toLps * toLps_.inverse(), sampler, background, hints, true});
}

}  // namespace gput::figure
