#include "ops/segment/distance.h"

#include <cmath>
#include <numeric>

#include "core/axes.h"
#include "core/error.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/bit_mask.h"
#include "ops/segment/nearest.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// Each sample of a line is a plane.
Volumes withPlanes(Graph& graph, Array input, const std::vector<size_t>& axes,
                   std::vector<double>& spacings) {
  std::vector<int64_t> sizes(axes.size() == 1 ? 1 : 0, 1);
  spacings.insert(spacings.begin(), sizes.size(), 1);
  for (const size_t axis : axes) sizes.push_back(input->header().axes[axis].size);
  return {graph, input, axes, sizes};
}

void noteShear(Graph& graph, const Header& header, const std::vector<size_t>& axes) {
  constexpr double kNegligibleCosine = 1e-3;
  for (const size_t first : axes) {
    for (const size_t second : axes) {
      const Axis& a = header.axes[first];
      const Axis& b = header.axes[second];
      if (first >= second || a.direction.size() != b.direction.size()) continue;
      const double product =
          std::inner_product(a.direction.begin(), a.direction.end(), b.direction.begin(), 0.0);
      if (std::abs(product) > kNegligibleCosine * a.worldStep() * b.worldStep()) {
        return graph.note(fmt::format(
            "axes {} and {} are not at right angles, but distances are measured as if they were; "
            "`reslice --upright` first",
            first, second));
      }
    }
  }
}

// As in unu, an axis's extent gives no spacing.
bool statesSpacing(const Axis& axis) {
  return !axis.direction.empty() || !std::isnan(axis.spacing);
}

std::vector<size_t> measuredAxes(const Header& header) {
  std::vector<size_t> axes = axesInOrder(header.axes.size());
  if (std::ranges::none_of(header.axes, statesSpacing)) return axes;
  std::erase_if(axes, [&](size_t axis) {
    if (statesSpacing(header.axes[axis])) return false;
    if (header.axes[axis].size == 1 || !Axes(header).isSpace(axis)) return true;
    throw Error("axis {} has no spacing, though others have; give it one with `geometry --spacing`",
                axis);
  });
  return axes;
}

}  // namespace

Array distanceTransform(Graph& graph, Array input, const Distancing& request) {
  const Header& header = input->header();
  if (!isFloating(request.type)) {
    throw Error("distances are float or double, not {}", shortName(request.type));
  }
  if (!std::isfinite(request.threshold)) throw Error("the threshold is not a finite number");
  const std::vector<size_t> axes = measuredAxes(header);
  noteShear(graph, header, axes);
  NearestQuery query{.type = request.type};
  for (const size_t axis : axes) {
    query.spacings.push_back(statesSpacing(header.axes[axis]) ? spacingOf(header, axis) : 1);
    if (!request.isBetweenCentres) query.shortening += query.spacings.back();
  }
  query.shortening /= 2 * static_cast<double>(axes.size());
  const Volumes volumes = withPlanes(graph, input, axes, query.spacings);
  const auto distanceTo = [&](bool isLower) {
    query.test = isLower ? samplesAtMost(request.threshold) : samplesAbove(request.threshold);
    return findNearest(graph, volumes.array(), query);
  };
  Array result = distanceTo(request.inverts);
  std::string content =
      request.type == header.type
          ? header.content
          : fmt::format("({})({})", nrrdName(request.type), header.contentAsOperand());
  if (request.isSigned) {
    const Expression depth(distanceTo(!request.inverts));
    result =
        addPointwise(graph, {result, {OP_SUBTRACT, {Expression(result), depth}}, {request.type}});
    content = fmt::format("+({0},-({0}))", content.empty() ? "???" : content);
  }
  return volumes.restore(result, std::move(content));
}

Array applyBall(Graph& graph, Array input, const std::vector<BallStep>& steps, const Length& radius,
                const AxisHints& hints) {
  // A centre that lies at just the radius is within it, though spacings are often rounded to
  // floats.
  constexpr double kLeeway = 1e-6;
  Header header = input->header();
  const std::vector<size_t> axes = spatialAxesOf(header, hints);
  NearestQuery query{.spacings = std::vector<double>(axes.size(), 1),
                     .farthest = std::min<double>(radius.amount * radius.amount, FLT_MAX),
                     .type = SampleType::UChar};
  if (!radius.unit.empty()) {
    noteShear(graph, header, axes);
    // In radii, since each axis may have a unit of its own.
    query.farthest = 1 + kLeeway;
    for (size_t i = 0; i < axes.size(); ++i) {
      if (header.axes[axes[i]].size == 1) continue;
      query.spacings[i] = std::clamp(1 / radius.inSamples(header, axes[i]), 1e-12, 2.0);
    }
  }
  const Volumes volumes = withPlanes(graph, input, axes, query.spacings);
  Array result = volumes.array();
  for (const BallStep step : steps) {
    const bool dilates = step == BallStep::Dilate;
    query.test = dilates ? nonZeroSamples() : zeroSamples();
    query.gives = dilates ? GIVES_WITHIN : GIVES_BEYOND;
    result = findNearest(graph, result, query);
    header.recordOperation(dilates ? "dilate" : "erode",
                           fmt::format("{}{}", radius.amount, radius.unit));
  }
  return volumes.restore(result, header.content);
}

}  // namespace gput::ops
