#include "ops/segment/watershed.h"

#include "base/error.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/project.h"
#include "ops/segment/bit_mask.h"
#include "ops/segment/components.h"
#include "ops/segment/flood.h"
#include "ops/segment/label_search.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// How splitObjects finds centres, in world units. Depths are smoothed by a Gaussian. A peak of them
// is a centre if it is deep enough, and rises far enough above its pass to any higher one. The
// highest peak of each component is always one. The steps of coarse voxels make false peaks, so
// those raise the smoothing and the prominence.
struct PeakRule {
  PeakRule(double radius, double coarsest)
      : sigma(std::clamp(0.75 * coarsest, radius / 6, radius / 4)),
        prominence(std::clamp(coarsest / 5, radius / 40, radius / 8)),
        leastDepth(radius / 3) {}

  double sigma, prominence, leastDepth;
};

// The prominence in the whole numbers that are flooded.
constexpr int32_t kDynamic = 64;

Volumes asThreeAxes(Graph& graph, Array array, const std::vector<size_t>& axes) {
  std::vector<int64_t> sizes(3, 1);
  for (size_t i = 0; i < axes.size(); ++i) sizes[i] = array->header().axes[axes[i]].size;
  return {graph, array, axes, sizes};
}

// The axis along which a label map has several layers, unless those are the model's channels.
std::optional<size_t> layerAxisOf(Array labels, const Header& model) {
  const Header& header = labels->header();
  if (!isLabelMap(header) || header.shapeText() == model.shapeText()) return std::nullopt;
  for (const size_t axis : Axes(header).channels) {
    if (header.axes[axis].size > 1) return axis;
  }
  return std::nullopt;
}

Array smoothed(Graph& graph, Array depths, double sigma, const Vector3& spacings) {
  const Curve gaussian("gauss:1,3");
  std::vector<AxisFilter> filters;
  for (const Axis& axis : depths->header().axes) {
    const size_t i = filters.size();
    if (i == 3 || axis.size == 1) {
      filters.emplace_back(axis.size);
    } else {
      const double samples = std::min(sigma / spacings[i], static_cast<double>(axis.size));
      filters.emplace_back(gaussian, samples, Sampling::whole(axis.size, axis.size, true), true);
    }
  }
  return filter(graph, depths, std::move(filters), {}, SampleType::Float);
}

// Heights that fall with the depth. Short of the least depth they fall so slowly that no peak is
// prominent.
Array heightsOf(Graph& graph, Array depths, const PeakRule& rule) {
  const Expression depth(depths);
  const Expression shallow(OP_MULTIPLY, {depth, (kDynamic - 1) / rule.leastDepth});
  const Expression deep(OP_MULTIPLY, {{OP_SUBTRACT, {depth, rule.leastDepth - rule.prominence}},
                                      kDynamic / rule.prominence});
  const Expression height(OP_SUBTRACT,
                          {highestValue(SampleType::UShort), {OP_MAXIMUM, {shallow, deep}}});
  return addPointwise(graph, {depths, height, {SampleType::UShort, Overflow::Clamps}});
}

// The bottom of each lake, with a number for the lake, so that equal peaks in one lake are one
// seed.
Array seedsIn(Graph& graph, Array lakes, const Terrain& terrain) {
  const Array regions =
      terrain.maskHoldsRegions ? chooseLabels(graph, lakes, terrain.mask, nullptr) : lakes;
  const Array numbers =
      labelComponents(graph, regions,
                      {.objects = terrain.maskHoldsRegions ? Objects::Labelled : Objects::NonZero,
                       .hints = {.channelAxis = 3}});
  const Expression isBottom(OP_EQUAL, {Expression(lakes), double{AT_BOTTOM}});
  return chooseLabels(graph, addPointwise(graph, {lakes, isBottom, {SampleType::UChar}}), numbers,
                      nullptr);
}

}  // namespace

Array watershed(Graph& graph, Array heights, Array seeds, Array mask, const AxisHints& hints) {
  Header header = heights->header();
  const std::vector<size_t> axes = spatialAxesOf(graph, header, hints);
  const auto onGrid = [&](Array array) {
    return asThreeAxes(graph, repeatLike(graph, array, heights, hints), axes).array();
  };
  if (layerAxisOf(seeds, header)) {
    throw Error("the seeds have several layers, which may overlap; take one with `slice`");
  }
  if (const auto layers = mask ? layerAxisOf(mask, header) : std::nullopt) {
    mask = project(graph, mask, *layers, {Measure::AbsoluteMax}, SampleType::Float);
  }
  const Volumes volumes = asThreeAxes(graph, heights, axes);
  Terrain terrain{volumes.array(), mask ? onGrid(mask) : nullptr};
  if (const Geometry grid(header, axes); !std::isnan(grid.voxelVolume())) {
    terrain.spacings = spacingsOf(grid);
  }
  header.recordOperation("watershed");
  const Array labels = volumes.restore(floodFromSeeds(graph, terrain, onGrid(seeds)),
                                       header.content, {.makes = ValueKind::Labels});
  const auto styles = segmentStyles(seeds->header());
  if (styles.empty()) return labels;
  Header named = labels->header();
  setSegments(named, styles);
  return withHeader(graph, labels, std::move(named));
}

Array splitObjects(Graph& graph, Array input, const Length& radius, const AxisHints& hints) {
  const std::vector<size_t> axes = spatialAxesOf(graph, input->header(), hints);
  const Geometry grid(input->header(), axes);
  checkUnsheared(grid);
  const Vector3 spacings = spacingsOf(grid);
  const double finest = std::ranges::min(spacings);
  const double reach = worldLengthOf(radius, grid);
  if (reach < finest * (1 - kSpacingLeeway)) {
    throw Error("a radius of {}{} is less than a voxel; give --split the radius of an object",
                radius.amount, radius.unit);
  }
  if (reach > std::ranges::max(grid.sizes()) * std::ranges::max(spacings)) {
    throw Error("a radius of {}{} is more than the whole array; check its unit", radius.amount,
                radius.unit);
  }
  const Volumes volumes = asThreeAxes(graph, input, axes);
  const Array objects = volumes.array();
  graph.retain(input);

  // Where there is no background, depths must stay finite.
  constexpr double kMostRadii = 128;
  const NearestQuery query{.spacings = {spacings.begin(), spacings.end()},
                           .farthest = kMostRadii * kMostRadii * reach * reach};
  const Array background = packUnlessLabels(graph, input, objects, inverseOf(nonZeroSamples()));
  const Array depths = background ? findNearest(graph, background, volumes.shape(), query)
                                  : findOtherLabel(graph, objects, query);
  const PeakRule rule(reach, std::ranges::max(spacings));
  const Array heights = heightsOf(graph, smoothed(graph, depths, rule.sigma, spacings), rule);
  const Terrain terrain{graph.persist(heights), objects, background == nullptr, spacings};
  const Array seeds = graph.persist(seedsIn(graph, fillBasins(graph, terrain, kDynamic), terrain));
  return volumes.restore(floodFromSeeds(graph, terrain, seeds), input->header().content,
                         {.makes = ValueKind::Labels});
}

}  // namespace gput::ops
