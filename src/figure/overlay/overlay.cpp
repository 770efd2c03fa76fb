#include "figure/overlay/overlay.h"

#include "array/values/label_evidence.h"
#include "base/error.h"
#include "figure/overlay/label_overlay.h"
#include "figure/overlay/value_overlay.h"
#include "ops/pointwise/pointwise.h"
#include "ops/reduce/extremes.h"
#include "ops/reduce/regions.h"
#include "ops/segment/components.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr int64_t kMostScatteredLabels = 8;

// An object fills more of its box than this.
constexpr double kLeastFill = 0.2;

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

bool hasFractions(Graph& graph, Array input) {
  if (!isFloating(input->header().type)) return false;
  const ops::Expression value(input);
  const ops::Expression away(OP_SUBTRACT, {value, {OP_ROUND_HALVES_UP, {value}}});
  const Array fractions = ops::addPointwise(graph, {input, {OP_ABS, {away}}, {SampleType::Float}});
  return ops::findExtremes(graph, fractions).greatest > kScalingError;
}

std::vector<int64_t> seriesSizesOf(const Scene& scene) {
  std::vector<int64_t> sizes;
  for (const Axis& axis : std::span(scene.array()->header().axes).subspan(scene.ownAxes())) {
    sizes.push_back(axis.size);
  }
  return sizes;
}

}  // namespace

OverlayKind classifyOverlay(Graph& graph, Array input, const AxisHints& hints) {
  const Scene layers(graph, input, hints, layerCount(input->header()));
  if (layers.isRgb()) throw Error("an overlay holds numbers, and this one holds colours");
  const ValueKind kind = ops::recogniseValues(graph, input);
  if (kind == ValueKind::Labels) return OverlayKind::Labels;
  if (kind == ValueKind::Mask) return OverlayKind::Mask;
  const ops::Extremes extremes = ops::findExtremes(graph, input);
  if (!extremes.foundFinite()) return OverlayKind::Mask;
  const bool isFractional = hasFractions(graph, input);
  if (extremes.least > -kScalingError && extremes.greatest < 1 + kScalingError) {
    return isFractional ? OverlayKind::Probabilities : OverlayKind::Mask;
  }

  // Objects may be too small to be recognised as labels.
  const auto isScattered = [&](Array layer) { return hasScatteredLevels(graph, layer); };
  return isFractional || std::ranges::any_of(layers.channels(graph), isScattered)
             ? OverlayKind::Values
             : OverlayKind::Labels;
}

std::optional<Bounds> Overlay::bounds(Graph& graph) const {
  std::optional<Bounds> all;
  for (const Array& layer : stillRegion(graph)) {
    if (const std::optional<Bounds> one = placement_.boundsOfMask(graph, layer)) {
      all = one->hull(all.value_or(*one));
    }
  }
  return all;
}

std::optional<Vector3> Overlay::centroid(Graph& graph) const {
  Vector3 sum{};
  double count = 0;
  for (const Array& layer : stillRegion(graph)) {
    if (const std::optional<ops::Region> whole = measureMask(graph, layer)) {
      sum = sum + static_cast<double>(whole->count) * whole->centroid;
      count += static_cast<double>(whole->count);
    }
  }
  return count > 0 ? std::optional(placement_.pointOfIndex(1 / count * sum)) : std::nullopt;
}

std::optional<Vector3> Overlay::centreOfLargestPart(Graph& graph) const {
  return centreOfLargestPart(graph, region(graph));
}

std::optional<Vector3> Overlay::centreOfLargestPart(Graph& graph,
                                                    std::span<const Array> layers) const {
  std::optional<ops::Region> largest;
  for (const Array& layer : layers) {
    const Array part = ops::labelComponents(graph, firstOfSeries(graph, layer, scene_.dimension()),
                                            {.largest = 1, .hints = kNoChannels});
    const std::optional<ops::Region> whole = measureMask(graph, part);
    if (whole && (!largest || whole->count > largest->count)) largest = whole;
  }
  return largest ? std::optional(placement_.pointOfIndex(largest->centroid)) : std::nullopt;
}

bool Overlay::showsOn(Graph& graph, std::span<const Panel> slices) const {
  const std::vector<Array> layers = stillRegion(graph);
  for (const Panel& panel : slices) {
    for (const Array& layer : layers) {
      if (measureMask(graph, placement_.slice(graph, layer, panel, ops::Sampler::Nearest, 0))) {
        return true;
      }
    }
  }
  return false;
}

std::pair<Panel, int64_t> Overlay::forLines(const Panel& panel, int64_t rim) {
  constexpr int64_t kLargestSmoothed = 1500;
  if (panel.size[1] > kLargestSmoothed) return {panel, rim};
  return {panel.finer(2), 2 * rim + 1};
}

std::vector<Array> Overlay::stillRegion(Graph& graph) const {
  std::vector<Array> layers = region(graph);
  for (Array& layer : layers) layer = firstOfSeries(graph, layer, scene_.dimension());
  return layers;
}

Overlays makeOverlays(Graph& graph, const OverlayParams& params, const Scene& scan,
                      const Placement& placement) {
  Overlays overlays;
  int64_t ofLabels = 0;
  int64_t ofValues = 0;
  for (const OverlayParams::Input& input : params.inputs) {
    if (input.kind == OverlayKind::Values) {
      const Scene scene(graph, input.array, scan.hints());
      overlays.push_back(makeValueOverlay(graph, scene, placement.of(scene), params, ofValues++));
    } else {
      constexpr double kUsualTint = 0.3;
      const Labels labels(graph, input.array, scan.hints(), ofLabels++);
      overlays.push_back(
          makeLabelOverlay(labels, placement.of(labels.scene()),
                           params.isOutline ? 0 : params.opacity.value_or(kUsualTint), false));
    }
    const Scene& scene = overlays.back()->scene();
    if (scene.isSeries() && seriesSizesOf(scene) != seriesSizesOf(scan)) {
      throw Error("the overlay is a series, of {}, that does not match the scan's; give --frame",
                  input.array->header().shapeText());
    }
  }
  return overlays;
}

std::vector<Canvas> keysOf(Graph& graph, const Overlays& overlays, std::span<const Panel> slices,
                           bool isWhole, KeyStyle style) {
  std::vector<Canvas> keys;
  for (size_t i = 0; i < overlays.size(); ++i) {
    if (overlays.size() > 1) style.title = fmt::format("overlay {}", i + 1);
    if (auto key = overlays[i]->key(graph, slices, isWhole, style)) keys.push_back(std::move(*key));
  }
  return keys;
}

}  // namespace gput::figure
