#pragma once

#include <set>

#include "figure/compose/scene.h"
#include "figure/draw/annotations.h"

namespace gput::figure {

// Draws a label map with the names and colours of its header, or else with distinct default
// colours. A segmentation may have several layers, so that labels can overlap. The methods take one
// array for each layer, all of one shape, and draw later layers on top.
class Labels {
 public:
  // Pairs of a layer and a label.
  using Set = std::set<std::pair<int64_t, long double>>;

  // Default colours are taken from one list, and each layer starts this much further down it.
  static constexpr int64_t kShiftOfLayer = 7;

  // Label maps that share a picture are given different `shift`s along that list.
  Labels(Graph& graph, Array input, const AxisHints& hints, int64_t shift = 0);

  // The label map, with its layers as the channels.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  // 8-bit RGB, with the background where there is no label.
  [[nodiscard]] Array paint(Graph& graph, std::span<const Array> layers,
                            const Colour& background) const;

  // 8-bit RGBA, transparent where there is no label.
  [[nodiscard]] Array paintWithAlpha(Graph& graph, std::span<const Array> layers) const;

  // Outlines each label over `picture`, `rim` pixels wide, and fills it at opacity `tint`.
  [[nodiscard]] Array overlay(Graph& graph, Array picture, std::span<const Array> layers,
                              int64_t rim, double tint) const;

  // Adds the labels that occur in the layers to `found`.
  static void find(Graph& graph, std::span<const Array> layers, Set& found);

  // A label's colour, and its name or else `unnamed`.
  [[nodiscard]] LegendEntry entryOf(Set::value_type place, const std::string& unnamed) const;

  // Unset if there are no labels.
  [[nodiscard]] std::optional<Canvas> legend(const Set& labels, const KeyStyle& style) const;

 private:
  [[nodiscard]] Colour colourOf(int64_t layer, long double label) const;

  // The colour table: black, and then the colours of each layer in turn. entriesOf() indexes it.
  [[nodiscard]] std::vector<Colour> table() const;
  [[nodiscard]] int64_t entriesInLayer() const;
  [[nodiscard]] Array entriesOf(Graph& graph, std::span<const Array> layers) const;

  BySegment<SegmentStyle> styles_;
  Scene scene_;
  int64_t shift_;
  int64_t highestStyled_ = 0;
};

// Rounds floats to whole numbers, with 0 for NaN. Any other array is returned as it is.
Array roundedLabels(Graph& graph, Array input);

// The number of layers that the header's segments fill, or 0 if it has none.
size_t layerCount(const Header& header);

// Keeps the pixels of a plane that have another value within `rim` pixels, and sets the rest to 0.
Array rimOf(Graph& graph, Array plane, int64_t rim);

}  // namespace gput::figure
