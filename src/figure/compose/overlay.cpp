#include "figure/compose/overlay.h"

#include "array/values/label_evidence.h"
#include "base/error.h"
#include "ops/pointwise/pointwise.h"
#include "ops/reduce/extremes.h"
#include "ops/segment/components.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr int64_t kMostScatteredLabels = 8;

// An object fills more of its box than this.
constexpr double kLeastFill = 0.2;

// A region for each layer that is not empty.
ops::Regions measureLayers(Graph& graph, Array mask, const AxisHints& hints) {
  return {graph, {.array = mask, .hints = hints, .mask = mask, .measuresValues = false}};
}

// Whether each value is spread over the array, as the levels of a scan are, and there are many.
bool hasScatteredLevels(Graph& graph, Array layer) {
  const ops::Regions regions(
      graph, {.array = layer, .hints = kNoChannels, .labels = layer, .measuresValues = false});
  double samples = 0;
  double scattered = 0;
  for (int64_t number = 0; number < regions.size(); ++number) {
    const ops::Region region = regions[number];
    const auto count = static_cast<double>(region.count);
    double box = 1;
    for (const Range& side : region.box)
      box *= static_cast<double>(std::max<int64_t>(1, side.size()));
    samples += count;
    scattered += count < kLeastFill * box ? count : 0;
  }
  return regions.size() > kMostScatteredLabels && 2 * scattered > samples;
}

// Probabilities are drawn from a half up, and objects may be too small to be recognised as labels.
bool holdsIntensities(Graph& graph, Array input, const Scene& layers) {
  const ValueKind kind = ops::recogniseValues(graph, input);
  if (kind == ValueKind::Labels || kind == ValueKind::Mask) return false;
  const ops::Extremes extremes = ops::findExtremes(graph, input);
  long double fraction = 0;
  if (isFloating(input->header().type)) {
    const ops::Expression value(input);
    const ops::Expression away(OP_SUBTRACT, {value, {OP_ROUND_HALVES_UP, {value}}});
    fraction = ops::findExtremes(
                   graph, ops::addPointwise(graph, {input, {OP_ABS, {away}}, {SampleType::Float}}))
                   .greatest;
  }
  if (!extremes.foundFinite()) return false;
  if (extremes.least > -kScalingError && extremes.greatest < 1 + kScalingError) return false;
  return fraction > kScalingError || std::ranges::any_of(layers.channels(graph), [&](Array layer) {
           return hasScatteredLevels(graph, layer);
         });
}

}  // namespace

Overlay::Overlay(Graph& graph, Array input, const Scene& scan, const Placement& scanPlacement)
    : labels_(inContext("the overlay", [&] { return Labels(graph, input, scan.hints()); })),
      placement_(scanPlacement.of(labels_.scene())) {
  if (labels_.scene().isSeries()) {
    throw Error("the overlay is a series, of {}; take one with `slice`",
                input->header().shapeText());
  }
  if (holdsIntensities(graph, input, labels_.scene())) {
    throw Error(
        "the overlay holds intensities, not labels; make a mask of it first, as with `gput calc 'x "
        "> 3' -i FILE -o mask.nrrd`");
  }
}

std::optional<Vector3> Overlay::centre(Graph& graph) {
  const Scene& scene = labels_.scene();
  const ops::Regions layers =
      measureLayers(graph, firstOfSeries(graph, scene.array(), scene.ownAxes()), scene.hints());
  Vector3 sum{};
  double count = 0;
  int64_t most = 0;
  for (int64_t number = 0; number < layers.size(); ++number) {
    const ops::Region layer = layers[number];
    sum = sum + static_cast<double>(layer.count) * layer.centroid;
    count += static_cast<double>(layer.count);
    if (layer.count > most) fullestLayer_ = layer.layer;
    most = std::max(most, layer.count);
  }
  if (count > 0) return placement_.pointOfIndex(1 / count * sum);
  graph.note("the overlay is 0 everywhere");
  return std::nullopt;
}

std::optional<Vector3> Overlay::centreOfLargestPart(Graph& graph) const {
  const Scene& scene = labels_.scene();
  const Array layer = firstOfSeries(graph, scene.channel(graph, fullestLayer_), scene.dimension());
  const Array part = ops::labelComponents(graph, layer, {.largest = 1, .hints = kNoChannels});
  const ops::Regions whole = measureLayers(graph, part, kNoChannels);
  if (whole.size() == 0) return std::nullopt;
  return placement_.pointOfIndex(whole[0].centroid);
}

}  // namespace gput::figure
