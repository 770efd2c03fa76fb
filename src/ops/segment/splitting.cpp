#include "ops/segment/splitting.h"

#include <numbers>

#include "base/error.h"
#include "ops/convolve/filter.h"
#include "ops/pointwise/pointwise.h"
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

// The objects of a mask or a label map, as volumes of three axes.
struct Bodies {
  Graph& graph;
  Array objects;
  Array background;  // its bits, or null for a label map
  Vector3 spacings;

  [[nodiscard]] NearestQuery within(double length, int32_t gives) const {
    return {.spacings = {spacings.begin(), spacings.end()},
            .gives = gives,
            .farthest = length * length,
            .type = gives == GIVES_DISTANCES ? SampleType::Float : SampleType::UChar};
  }

  [[nodiscard]] Array depths(const NearestQuery& query) const {
    return background ? findNearest(graph, background, objects->header(), query)
                      : findOtherLabel(graph, objects, query);
  }

  // No voxel of `holes` may be farther than `radius` from an object.
  [[nodiscard]] Bodies filled(Array holes, double radius) const {
    const Array solid = addPointwise(
        graph, {holes,
                withNanAsFalse(OP_CHOOSE, {Expression(objects), 1.0, Expression(holes)}),
                {SampleType::UChar}});
    if (background)
      return {graph, solid, packMask(graph, solid, inverseOf(nonZeroSamples())), spacings};
    const NearestQuery query = within(radius * (1 + kSpacingLeeway), GIVES_LABELS);
    return {graph, spreadLabels(graph, objects, solid, query), nullptr, spacings};
  }
};

// The small holes, such as stray voxels and nucleoli, or null if there are none. Those in a crowd
// are left out, since the gaps among packed objects look the same, and are all that parts them. A
// crowd is deeper than one object, once its holes are filled. Any three discs enclose a gap, but
// balls do so only when they are pressed together, so a crowd of discs is told sooner.
Array ownHolesOf(const Bodies& bodies, double radius) {
  Graph& graph = bodies.graph;
  const Header& shape = bodies.objects->header();
  double voxelsInBox = 1;  // round a hole of half the radius
  bool isFlat = false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double voxels = radius / bodies.spacings[axis];
    const auto size = static_cast<double>(shape.axes[axis].size);
    voxelsInBox *= std::clamp(voxels, 1.0, size);
    isFlat |= voxels < 1 || size < 2 * voxels;
  }
  const int64_t mostVoxels = std::llround(voxelsInBox * std::numbers::pi / (isFlat ? 4 : 6));
  const Array holes = findSmallHoles(graph, bodies.objects, {0, 1, 2}, mostVoxels);
  if (!holes) return nullptr;

  const double crowdDepth = (isFlat ? 1.25 : 2) * radius;
  const Array cores = bodies.filled(holes, radius).depths(bodies.within(crowdDepth, GIVES_BEYOND));
  const Array crowds = findNearest(graph, packMask(graph, cores, nonZeroSamples()), shape,
                                   bodies.within(crowdDepth + 0.75 * radius, GIVES_WITHIN));
  graph.retain(holes);
  return graph.persist(chooseLabels(graph, crowds, nullptr, holes));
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

SplitObjects splitObjects(Graph& graph, Array input, const Length& radius, const AxisHints& hints) {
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
  graph.retain(input);
  const Array background =
      packUnlessLabels(graph, input, volumes.array(), inverseOf(nonZeroSamples()));
  const Bodies given{graph, volumes.array(), background, spacings};
  const Array holes = ownHolesOf(given, reach);
  const Bodies bodies = holes ? given.filled(holes, reach) : given;

  // Where there is no background, depths must stay finite.
  constexpr double kMostRadii = 128;
  const Array depths = bodies.depths(bodies.within(kMostRadii * reach, GIVES_DISTANCES));
  const PeakRule rule(reach, std::ranges::max(spacings));
  const Array heights = heightsOf(graph, smoothed(graph, depths, rule.sigma, spacings), rule);
  graph.retain(bodies.objects);
  const Terrain terrain{graph.persist(heights), bodies.objects, background == nullptr, spacings};
  const Array seeds = graph.persist(seedsIn(graph, fillBasins(graph, terrain, kDynamic), terrain));
  return {volumes.restore(floodFromSeeds(graph, terrain, seeds), input->header().content,
                          {.makes = ValueKind::Labels}),
          holes ? volumes.restore(holes, "holes", {.makes = ValueKind::Mask}) : nullptr};
}

}  // namespace gput::ops
