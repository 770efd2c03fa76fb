#pragma once

#include "figure/colour/colour_map.h"
#include "figure/colour/distribution.h"
#include "figure/compose/scene.h"
#include "ops/render/projector.h"

namespace gput::figure {

// How values become colours. What is unset is chosen to suit the array.
struct ColourParams {
  // One for each channel, or one for all.
  std::vector<ops::RangeEnd> lows, highs;

  bool expectsHounsfield = false;

  std::optional<ColourMap> map;
  std::vector<Colour> channels;
  AxisHints hints;

  [[nodiscard]] bool isDefault() const {
    return lows.empty() && highs.empty() && !map && channels.empty();
  }
};

// The colours of one channel.
struct Ramp {
  ops::ValueRange range;
  ColourMap map;
  std::string name;
};

// The array whose channels are drawn: the colours of a palette or of CMYK, and grey without its
// alpha. Options that are for the stored samples leave it as it is, and so does a label map.
Array asShown(Graph& graph, Array input, const ColourParams& request);

// Those that `wanted` lists, else the file's, else the usual ones. Throws Error when the counts
// differ.
std::vector<Colour> channelColours(const Scene& scene, const std::vector<Colour>& wanted);

// From the values of `channels`, which are the scene's or made from those.
std::vector<Ramp> chooseRamps(Graph& graph, const Scene& scene, std::span<const Array> channels,
                              const ColourParams& request);

// 8-bit RGB, in which the channels add up. NaN is black.
Array applyRamps(Graph& graph, std::span<const Array> channels, const std::vector<Ramp>& ramps);

// Upright, with square pixels. `hasKey` adds the scale of each channel, or the labels' legend.
Array colourValues(Graph& graph, Array input, const ColourParams& request, bool hasKey);
Array colourLabels(Graph& graph, Array input, const AxisHints& hints, bool hasKey);

// A projection in which the maximum is the brightness, and its depth the hue.
Array colourDepths(Graph& graph, Array volume, ops::ProjectorParams request, const Window& window);

}  // namespace gput::figure
