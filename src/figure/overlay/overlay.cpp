#include "figure/overlay/overlay.h"

#include "base/error.h"
#include "figure/overlay/label_overlay.h"
#include "figure/overlay/value_overlay.h"
#include "ops/pointwise/pointwise.h"
#include "ops/segment/components.h"

namespace gput::figure {
namespace {

std::vector<int64_t> seriesSizesOf(const Scene& scene) {
  std::vector<int64_t> sizes;
  for (const Axis& axis : std::span(scene.array()->header().axes).subspan(scene.ownAxes())) {
    sizes.push_back(axis.size);
  }
  return sizes;
}

// Turns a mask of any value into one of ones. Probabilities need no help to round to that.
Array asOnes(Graph& graph, const OverlayParams::Input& input) {
  if (input.kind != OverlayKind::Mask) return input.array;
  const ops::Expression isInside = ops::withNanAsFalse(OP_IS_SET, {ops::Expression(input.array)});
  return ops::addPointwise(graph,
                           {input.array, isInside, {SampleType::UChar, ops::Overflow::Never}});
}

}  // namespace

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
  const auto holdsValues = [](const auto& input) { return input.kind == OverlayKind::Values; };
  int64_t ofValues = 0;
  int64_t ofLabels = 0;
  // The first two default colours, red and green, are also those of overlays of values.
  int64_t ofMasks = std::ranges::count_if(params.inputs, holdsValues);
  for (const OverlayParams::Input& input : params.inputs) {
    if (holdsValues(input)) {
      const Scene scene(graph, input.array, scan.hints());
      overlays.push_back(
          makeValueOverlay(graph, scene, placement.of(scene), params, input, ofValues++));
    } else {
      constexpr double kUsualTint = 0.3;
      const bool isOneOfMany = params.inputs.size() > 1 && input.kind != OverlayKind::Labels &&
                               layerCount(input.array->header()) == 0;
      const Labels labels =
          isOneOfMany
              ? Labels(graph, asOnes(graph, input), scan.hints(), ofMasks++)
              : Labels(graph, input.array, scan.hints(), Labels::kShiftOfLayer * ofLabels++);
      overlays.push_back(
          makeLabelOverlay(labels, placement.of(labels.scene()),
                           {.tint = params.isOutline ? 0 : params.opacity.value_or(kUsualTint),
                            .kind = input.kind}));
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
  std::vector<LegendEntry> shared;
  for (size_t i = 0; i < overlays.size(); ++i) {
    if (overlays.size() > 1) style.title = fmt::format("overlay {}", i + 1);
    auto [whole, entries] = overlays[i]->key(graph, slices, isWhole, style);
    if (whole) keys.push_back(std::move(*whole));
    for (auto& [name, colour] : entries) {
      shared.push_back(
          {style.title + (style.title.empty() || name.empty() ? "" : " ") + name, colour});
    }
  }
  style.title.clear();
  if (!shared.empty()) keys.push_back(drawLegend(shared, style));
  return keys;
}

}  // namespace gput::figure
