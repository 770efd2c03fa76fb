#pragma once

#include "figure/compose/scene.h"
#include "figure/draw/canvas.h"
#include "ops/reduce/regions.h"

namespace gput::figure {

// The names and colours of a label map: those of its header, or else distinct ones. The arrays that
// it takes are the layers, all of one shape, and later ones lie on top.
class Labels {
 public:
  Labels(Graph& graph, Array input, const AxisHints& hints);

  // Its channels are the layers.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  // 8-bit RGB, black where there is no label.
  [[nodiscard]] Array paint(Graph& graph, std::span<const Array> layers) const;

  // 8-bit RGBA.
  [[nodiscard]] Array paintWithAlpha(Graph& graph, std::span<const Array> layers) const;

  // Draws each label's rim, this many pixels wide, and tints its inside this strongly.
  [[nodiscard]] Array overlay(Graph& graph, Array picture, std::span<const Array> layers,
                              int64_t rim, double tint) const;

  static ops::Regions foundIn(Graph& graph, std::span<const Array> layers);

  // Of those. Unset when there are none.
  [[nodiscard]] std::optional<Canvas> legend(const ops::Regions& regions, int64_t height) const;

 private:
  [[nodiscard]] Colour colourOf(int64_t layer, long double label) const;

  // For entry 0, and then those of each layer in turn.
  [[nodiscard]] std::vector<Colour> table() const;
  [[nodiscard]] int64_t entriesInLayer() const;
  [[nodiscard]] Array entriesOf(Graph& graph, std::span<const Array> layers) const;

  BySegment<SegmentStyle> styles_;
  Scene scene_;
  int64_t highestStyled_ = 0;
};

}  // namespace gput::figure
