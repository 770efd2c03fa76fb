#include "figure/overlay/label_overlay.h"

#include "ops/pointwise/copy.h"
#include "ops/render/projector.h"

namespace gput::figure {
namespace {

class LabelOverlay : public Overlay {
 public:
  LabelOverlay(Labels labels, Placement placement, double tint, bool isAlone)
      : Overlay(labels.scene(), std::move(placement)),
        labels_(std::move(labels)),
        tint_(tint),
        isAlone_(isAlone) {}

  std::vector<Array> region(Graph& graph) const override { return scene().channels(graph); }

  std::optional<Vector3> focus(Graph& graph) const override {
    const std::optional<Vector3> centre = centroid(graph);
    if (!centre) graph.note("the overlay is 0 everywhere");
    return centre;
  }

  Array drawOnSlice(Graph& graph, Array picture, const Panel& panel, int64_t rim) const override {
    const auto [fine, fineRim] = isAlone_ ? std::pair(panel, rim) : forLines(panel, rim);
    return labels_.overlay(graph, picture, sliced(graph, fine, ops::Sampler::Contour), fineRim,
                           tint_);
  }

  Array drawOnMip(Graph& graph, Array picture, const ops::RayParams& rays,
                  int64_t rim) const override {
    if (!isAlone_) return picture;
    const ops::ProjectorParams highest{
        {rays.camera, ops::Sampler::Nearest, kNoChannels}, ops::Measure::Max, 0};
    std::vector<Array> layers = region(graph);
    for (Array& layer : layers) {
      layer = ops::cast(graph, ops::projectRays(graph, layer, highest), layer->header().type, true);
    }
    return labels_.overlay(graph, picture, layers, rim, tint_);
  }

  Array solid(Graph& graph) const override { return labels_.paintWithAlpha(graph, region(graph)); }

  std::optional<Canvas> key(Graph& graph, std::span<const Panel> slices, bool isWhole,
                            const KeyStyle& style) const override {
    Labels::Set found;
    if (isWhole) {
      Labels::find(graph, region(graph), found);
    } else {
      for (const Panel& panel : slices)
        Labels::find(graph, sliced(graph, panel, ops::Sampler::Nearest), found);
    }
    return labels_.legend(found, style);
  }

 private:
  std::vector<Array> sliced(Graph& graph, const Panel& panel, ops::Sampler sampler) const {
    std::vector<Array> layers = region(graph);
    for (Array& layer : layers) layer = placement().slice(graph, layer, panel, sampler, 0);
    return layers;
  }

  Labels labels_;
  double tint_;
  bool isAlone_;
};

}  // namespace

std::unique_ptr<Overlay> makeLabelOverlay(Labels labels, Placement placement, double tint,
                                          bool isAlone) {
  return std::make_unique<LabelOverlay>(std::move(labels), std::move(placement), tint, isAlone);
}

}  // namespace gput::figure
