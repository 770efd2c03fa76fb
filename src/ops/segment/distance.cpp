#include "ops/segment/distance.h"

#include <cfloat>
#include <cmath>

#include "array/geometry/length.h"
#include "base/error.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/segment/bit_mask.h"
#include "ops/segment/label_search.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// The axes that distances run over.
struct Metric {
  std::vector<size_t> axes;
  std::vector<double> spacings;
};

// Where no spacing is set, each is 1.
Metric settled(const Header& header, const Metric& stated) {
  const bool isSpaced =
      std::ranges::any_of(stated.spacings, [](double spacing) { return spacing > 0; });
  Metric metric;
  for (size_t i = 0; i < stated.axes.size(); ++i) {
    if (!isSpaced || stated.spacings[i] > 0) {
      metric.axes.push_back(stated.axes[i]);
      metric.spacings.push_back(isSpaced ? stated.spacings[i] : 1);
    } else if (header.axes[stated.axes[i]].size > 1) {
      throw Error(
          "axis {} has no spacing, though others have; give it one with `geometry --spacing`",
          stated.axes[i]);
    }
  }
  return metric;
}

Metric metricOfSpace(Graph& graph, const Header& header, const AxisHints& hints) {
  Metric stated{spatialAxesOf(graph, header, hints)};
  const Geometry grid(header, stated.axes);
  checkUnsheared(grid);
  for (const Axis& axis : grid.header.axes) stated.spacings.push_back(axis.worldStep());
  return settled(header, stated);
}

// To unu, an axis's extent gives no spacing.
Metric metricOfSpacedAxes(const Header& header) {
  const auto statesSpacing = [](const Axis& axis) {
    return !axis.direction.empty() || !std::isnan(axis.spacing);
  };
  const bool isSpaced = std::ranges::any_of(header.axes, statesSpacing);
  const Axes axes(header, {3});
  Metric stated;
  for (const size_t axis : axesInOrder(header.axes.size())) {
    const bool states = statesSpacing(header.axes[axis]);
    if (isSpaced && !states && !axes.isSpace(axis)) continue;
    stated.axes.push_back(axis);
    stated.spacings.push_back(states ? spacingOf(header, axis) : kUnset);
  }
  return settled(header, stated);
}

NearestQuery queryFor(const Metric& metric, const DistanceParams& params) {
  NearestQuery query{.spacings = metric.spacings, .type = params.type};
  if (params.ignoresMeaning) query.farthest = FLT_MAX;
  if (!params.isBetweenCentres) {
    for (const double spacing : metric.spacings) query.shortening += spacing;
    query.shortening /= 2 * static_cast<double>(metric.axes.size());
  }
  if (metric.axes.size() == 1) query.spacings.insert(query.spacings.begin(), 1);
  return query;
}

// From within the object to the nearest sample outside it.
Array findDepth(Graph& graph, Array input, const Volumes& volumes, const NearestQuery& query,
                const DistanceParams& params) {
  const double threshold = params.threshold.value_or(0);
  const MaskTest outside =
      params.ignoresMeaning ? samplesAtMost(threshold) : inverseOf(samplesAbove(threshold));
  const Array mask = params.ignoresMeaning || params.threshold
                         ? packMask(graph, volumes.array(), outside)
                         : packUnlessLabels(graph, input, volumes.array(), outside, "-th 0");
  return mask != nullptr ? findNearest(graph, mask, volumes.shape(), query)
                         : findOtherLabel(graph, volumes.array(), query, true);
}

}  // namespace

Array distanceTransform(Graph& graph, Array input, const DistanceParams& params) {
  const Header& header = input->header();
  if (!isFloating(params.type)) {
    throw Error("distances are float or double, not {}", shortName(params.type));
  }
  const double threshold = params.threshold.value_or(0);
  if (!std::isfinite(threshold)) throw Error("the threshold is not a finite number");
  const Metric metric = params.ignoresMeaning ? metricOfSpacedAxes(header)
                                              : metricOfSpace(graph, header, params.hints);
  const NearestQuery query = queryFor(metric, params);
  const Volumes volumes(graph, input, metric.axes);
  const auto measure = [&](bool isDepth) {
    if (isDepth) return findDepth(graph, input, volumes, query, params);
    return findNearest(graph, packMask(graph, volumes.array(), samplesAbove(threshold)),
                       volumes.shape(), query);
  };
  Array result = measure(params.inverts);
  std::string content = params.type == header.type ? header.content
                                                   : fmt::format("({})({})", nrrdName(params.type),
                                                                 header.contentAsOperand());
  if (params.isSigned) {
    const Expression depth(measure(!params.inverts));
    result =
        addPointwise(graph, {result, {OP_SUBTRACT, {Expression(result), depth}}, {params.type}});
    content = fmt::format("+({0},-({0}))", Header{.content = content}.contentAsOperand());
  }
  return volumes.restore(result, std::move(content));
}

}  // namespace gput::ops
