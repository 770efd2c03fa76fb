#pragma once

#include "figure/colour/colour_map.h"
#include "figure/colour/distribution.h"
#include "figure/compose/scene.h"
#include "figure/draw/annotations.h"
#include "ops/render/projector.h"

namespace gput::figure {

// How values become colours. Whatever is left empty is chosen to suit the array.
struct ColourParams {
  // The ends of the display window: one for each channel, or one for all.
  std::vector<ops::RangeEnd> lows, highs;

  // True for a named CT window. A note is then printed if the scan stores water as 1024, not 0.
  bool expectsHounsfield = false;

  std::optional<ColourMap> map;
  std::vector<Colour> channels;
  AxisHints hints;

  [[nodiscard]] bool isDefault() const {
    return lows.empty() && highs.empty() && !map && channels.empty();
  }
};

// How one channel is coloured: its display window, colour map and name.
struct Ramp {
  ops::ValueRange range;
  ColourMap map;
  std::string name;
};

// Applies a palette, converts CMYK and the like to RGB, and drops the alpha of a grey picture. A
// label map is left as it is, and so is an array whose stored values the options refer to.
Array asShown(Graph& graph, Array input, const ColourParams& params);

// A colour for each channel: from `wanted`, else from the file, else the defaults. Throws Error if
// `wanted` has the wrong number.
std::vector<Colour> channelColours(const Scene& scene, const std::vector<Colour>& wanted);

// Chooses each channel's window from `channels`: the scene's channels, or projections of them.
std::vector<Ramp> chooseRamps(Graph& graph, const Scene& scene, std::span<const Array> channels,
                              const ColourParams& params);

// Colours each channel and adds the results, in 8-bit RGB. The background shows where all are NaN.
Array applyRamps(Graph& graph, std::span<const Array> channels, const std::vector<Ramp>& ramps,
                 const Colour& background);

// A colour bar for each ramp, under its name.
std::vector<Canvas> drawBars(const std::vector<Ramp>& ramps, KeyStyle style);

// A depth-coded MIP: the maximum sets the brightness, and its depth the hue.
Array colourDepths(Graph& graph, Array volume, ops::ProjectorParams params, const Window& window);

}  // namespace gput::figure
