#pragma once

#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "engine/graph.h"

namespace gput::figure {

// An array by what its axes mean in a picture. It has no key/values that could turn untrue.
class Scene {
 public:
  // Where no axis seems to hold channels, a list with `expected` positions does. Throws Error when
  // there is no picture in it.
  Scene(Graph& graph, Array input, AxisHints hints, size_t expected = 0);

  // Any series comes after all axes of space.
  [[nodiscard]] Array array() const { return array_; }
  [[nodiscard]] AxisHints hints() const;

  // 2 or 3.
  [[nodiscard]] size_t dimension() const { return dimension_; }

  [[nodiscard]] int64_t channelCount() const;
  [[nodiscard]] bool isSeries() const;

  // How many come before those of the series.
  [[nodiscard]] size_t ownAxes() const { return dimension_ + (channelAxis_ ? 1 : 0); }

  [[nodiscard]] bool isRgb() const { return isRgb_; }

  // What its header says of each channel. Empty when it says nothing.
  [[nodiscard]] const std::vector<Channel>& channelStyles() const { return styles_; }

  // Whether it is a microscope's stack, with no orientation and best seen along its last axis.
  [[nodiscard]] bool isFlatStack() const;

  // Its axes are those of space, and then any series.
  [[nodiscard]] Array channel(Graph& graph, int64_t number) const;
  [[nodiscard]] std::vector<Array> channels(Graph& graph) const;

 private:
  Array array_;
  std::optional<size_t> channelAxis_;
  size_t dimension_;
  bool isRgb_ = false;
  std::vector<Channel> styles_;
};

// The first volume of an array whose axes after these many are a series.
Array firstOfSeries(Graph& graph, Array series, size_t ownAxes);

// For an array that has no channels, whatever its header suggests.
inline const AxisHints kNoChannels{.channelAxis = AxisHints::kNone};

// Turns the first two axes as a radiologist sees them, and stretches one until pixels are square.
Array setUpright(Graph& graph, Array channel, bool holdsLabels);

// Resamples two axes from `first` on.
Array resized(Graph& graph, Array input, size_t first, std::array<int64_t, 2> sizes,
              const std::string& curve, SampleType type);

// The sum of 8-bit pictures, up to white.
Array addLight(Graph& graph, std::span<const Array> pictures);

// The picture with a header that says nothing of whose scan it shows.
Array asFigure(Graph& graph, Array picture);

}  // namespace gput::figure
