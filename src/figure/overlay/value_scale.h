#pragma once

#include "figure/overlay/overlay.h"

namespace gput::figure {

// How an overlay's values become colours: which are drawn, over what range, and how opaque.
class ValueScale {
 public:
  // Measures one channel, to choose what `params` leaves open. Overlays that share a picture are
  // given rising `number`s, so that their default colours differ.
  ValueScale(Graph& graph, Array channel, const OverlayParams& params,
             const OverlayParams::Input& input, int64_t number);

  // True if it has a threshold, given or found. Otherwise it fades out toward zero.
  [[nodiscard]] bool isThresholded() const { return threshold_.has_value(); }

  // True if no value is drawn.
  [[nodiscard]] bool isBlank() const { return peak_ <= 0 || peak_ < threshold_.value_or(0); }

  [[nodiscard]] bool hasNegatives() const { return hasNegatives_; }

  // True for PET, a dose or a second scan: one sign, and no threshold.
  [[nodiscard]] bool isLikeAScan() const { return !threshold_ && !hasNegatives_; }

  // Puts infinities, which a z map has where p is 0, at the end of the colour map.
  [[nodiscard]] Array withoutInfinities(Graph& graph, Array channel) const;

  // False for NaN and, except in a CT, zero: these mark the voxels that have no value.
  [[nodiscard]] ops::Expression isPresent(const ops::Expression& value) const;

  // True for the values that are drawn and, with a `share`, reach that far along the colour map.
  // The relative `slack` by default lets a threshold of 3.1 take in the float that is nearest to
  // it.
  [[nodiscard]] ops::Expression isShown(const ops::Expression& value, double share = 0,
                                        double slack = 0x1p-23) const;

  // Returns each sample's position in tints(): 0 unless `isShown` holds there.
  [[nodiscard]] Array entriesOf(Graph& graph, Array values, const ops::Expression& isShown) const;
  [[nodiscard]] std::vector<Tint> tints() const;

  // The colour of an outline round positive values, or round negative ones.
  [[nodiscard]] Colour outlineColour(bool isNegative) const;

  // The keys: to the outlines at the threshold, and to the colours.
  [[nodiscard]] std::vector<LegendEntry> contours() const;
  [[nodiscard]] Canvas drawBar(const KeyStyle& style) const;

 private:
  [[nodiscard]] ops::ValueRange findRange(Graph& graph, Array channel);
  [[nodiscard]] ops::ValueRange range() const;
  [[nodiscard]] Tint tintOf(double value) const;

  // Magnitudes count from `zero_`, which is 0 except in a CT, where it is the bottom of the window.
  double zero_ = 0;
  bool isCt_ = false;
  std::optional<double> threshold_;
  double peak_ = 0;  // the greatest magnitude
  double top_ = 0;   // the magnitude at the end of the colour map

  bool hasPositives_ = true;
  bool hasNegatives_ = false;
  bool hasInfinities_ = false;
  std::optional<ColourMap> map_;
  std::optional<double> opacity_;
  int64_t number_;
};

}  // namespace gput::figure
