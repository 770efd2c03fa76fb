#pragma once

#include "figure/compose/scene.h"
#include "figure/draw/canvas.h"
#include "ops/reduce/regions.h"

namespace gput::figure {

// Draws a label map with the names and colours of its header, or else with distinct default
// colours. A segmentation may have several layers, so that labels can overlap. The methods take one
// array for each layer, all of one shape, and draw later layers on top.
class Labels {
 public:
  Labels(Graph& graph, Array input, const AxisHints& hints);

  // The label map, with its layers as the channels.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  // 8-bit RGB, black where there is no label.
  [[nodiscard]] Array paint(Graph& graph, std::span<const Array> layers) const;

  // 8-bit RGBA, transparent where there is no label.
  [[nodiscard]] Array paintWithAlpha(Graph& graph, std::span<const Array> layers) const;

  // Outlines each label over `picture`, `rim` pixels wide, and fills it at opacity `tint`.
  [[nodiscard]] Array overlay(Graph& graph, Array picture, std::span<const Array> layers,
                              int64_t rim, double tint) const;

  // Finds which labels occur in the layers.
  static ops::Regions foundIn(Graph& graph, std::span<const Array> layers);

  // A legend of the labels that foundIn() returned. Unset if there are none.
  [[nodiscard]] std::optional<Canvas> legend(const ops::Regions& regions, int64_t height) const;

 private:
  [[nodiscard]] Colour colourOf(int64_t layer, long double label) const;

  // The colour table: black, and then the colours of each layer in turn. entriesOf() indexes it.
  [[nodiscard]] std::vector<Colour> table() const;
  [[nodiscard]] int64_t entriesInLayer() const;
  [[nodiscard]] Array entriesOf(Graph& graph, std::span<const Array> layers) const;

  BySegment<SegmentStyle> styles_;
  Scene scene_;
  int64_t highestStyled_ = 0;
};

}  // namespace gput::figure
