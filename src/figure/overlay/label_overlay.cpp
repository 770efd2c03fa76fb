#include "figure/overlay/label_overlay.h"

#include "ops/pointwise/copy.h"
#include "ops/render/projector.h"

namespace gput::figure {
namespace {

class LabelOverlay : public Overlay {
 public:
  LabelOverlay(Labels labels, Placement placement, const LabelStyle& style)
      : Overlay(labels.scene(), std::move(placement)), labels_(std::move(labels)), style_(style) {}

  std::vector<Array> region(Graph& graph) const override { return scene().channels(graph); }

  std::optional<Vector3> focus(Graph& graph) const override {
    const std::optional<Vector3> centre = centroid(graph);
    if (centre) return centre;
    const std::string& name = scene().array()->name;
    graph.note(style_.kind == OverlayKind::Probabilities
                   ? name + " is below 0.5 everywhere; --threshold shows lower values"
                   : name + " is 0 everywhere, or has none of the labels that were chosen");
    return std::nullopt;
  }

  Array drawOnSlice(Graph& graph, Array picture, const Panel& panel, int64_t rim) const override {
    const auto [fine, fineRim] = style_.isAlone ? std::pair(panel, rim) : forLines(panel, rim);
    return labels_.overlay(graph, picture, sliced(graph, fine, ops::Sampler::Contour), fineRim,
                           style_.tint);
  }

  Array drawOnMip(Graph& graph, Array picture, const ops::RayParams& rays,
                  int64_t rim) const override {
    if (!style_.isAlone) return picture;
    const ops::ProjectorParams highest{
        {rays.camera, ops::Sampler::Nearest, kNoChannels}, ops::Measure::Max, 0};
    std::vector<Array> layers = region(graph);
    for (Array& layer : layers) {
      layer = ops::cast(graph, ops::projectRays(graph, layer, highest), layer->header().type, true);
    }
    return labels_.overlay(graph, picture, layers, rim, style_.tint);
  }

  Array solid(Graph& graph) const override { return labels_.paintWithAlpha(graph, region(graph)); }

  OverlayKey key(Graph& graph, std::span<const Panel> slices, bool isWhole,
                 const KeyStyle& style) const override {
    Labels::Set found;
    if (isWhole) {
      Labels::find(graph, region(graph), found);
    } else {
      for (const Panel& panel : slices)
        Labels::find(graph, sliced(graph, panel, ops::Sampler::Nearest), found);
    }
    const bool isProbable = style_.kind == OverlayKind::Probabilities;
    const bool isOneOfMany = style_.kind == OverlayKind::Mask && !style.title.empty();
    if (found.size() != 1 || !(isProbable || isOneOfMany)) return {labels_.legend(found, style)};
    return {.entries = {labels_.entryOf(*found.begin(), isProbable ? "≥ 0.5" : "")}};
  }

 private:
  std::vector<Array> sliced(Graph& graph, const Panel& panel, ops::Sampler sampler) const {
    std::vector<Array> layers = region(graph);
    for (Array& layer : layers) layer = placement().slice(graph, layer, panel, sampler, 0);
    return layers;
  }

  Labels labels_;
  LabelStyle style_;
};

}  // namespace

std::unique_ptr<Overlay> makeLabelOverlay(Labels labels, Placement placement,
                                          const LabelStyle& style) {
  return std::make_unique<LabelOverlay>(std::move(labels), std::move(placement), style);
}

}  // namespace gput::figure
