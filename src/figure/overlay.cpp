#include "figure/overlay.h"

#include "core/error.h"
#include "ops/segment/components.h"

namespace gput::figure {
namespace {

// A region for each layer that is not empty.
ops::Regions measureLayers(Graph& graph, Array mask, const AxisHints& hints) {
  return {graph, {.array = mask, .hints = hints, .mask = mask, .measuresValues = false}};
}

}  // namespace

Overlay::Overlay(Graph& graph, Array input, const Scene& scan, const Placement& scanPlacement)
    : labels_(inContext("the overlay", [&] { return Labels(graph, input, scan.hints()); })),
      placement_(scanPlacement.of(labels_.scene())) {
  if (labels_.scene().isSeries()) {
    throw Error("the overlay is a series, of {}; take one with `slice`",
                input->header().shapeText());
  }
}

std::optional<Vector3> Overlay::centre(Graph& graph) {
  const ops::Regions layers =
      measureLayers(graph, labels_.scene().array(), labels_.scene().hints());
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
  if (layers.isKnown()) graph.note("the overlay is 0 everywhere");
  return std::nullopt;
}

std::optional<Vector3> Overlay::centreOfLargestPart(Graph& graph) const {
  const Array part = ops::labelComponents(graph, labels_.scene().channel(graph, fullestLayer_),
                                          {.largest = 1, .hints = kNoChannels});
  const ops::Regions whole = measureLayers(graph, part, kNoChannels);
  if (whole.size() == 0) return std::nullopt;
  return placement_.pointOfIndex(whole[0].centroid);
}

}  // namespace gput::figure
