#pragma once

#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "engine/graph.h"
#include "ops/render/volume_space.h"

namespace gput::figure {

// An array prepared for drawing: its axes are sorted into space, channels and a series (such as
// time), and its key/values are dropped.
class Scene {
 public:
  // If no axis is marked as channels, a list axis of size `expected` is taken for them. Throws
  // Error if the array has too few spatial axes to draw.
  Scene(Graph& graph, Array input, AxisHints hints, size_t expected = 0);

  // Any series axes follow the spatial ones.
  [[nodiscard]] Array array() const { return array_; }
  [[nodiscard]] AxisHints hints() const;

  // The number of spatial axes: 2 or 3.
  [[nodiscard]] size_t dimension() const { return dimension_; }

  [[nodiscard]] int64_t channelCount() const;
  [[nodiscard]] bool isSeries() const;

  // The number of axes before the series axes: the spatial ones, and any channel axis.
  [[nodiscard]] size_t ownAxes() const { return dimension_ + (channelAxis_ ? 1 : 0); }

  [[nodiscard]] bool isRgb() const { return isRgb_; }

  // Each channel's name, colour and LUT from the file. Empty if the file has none.
  [[nodiscard]] const std::vector<Channel>& channelStyles() const { return styles_; }

  // Where a 3-D scene lies for a camera.
  [[nodiscard]] ops::VolumeSpace space() const;

  // One channel, with the spatial axes and then any series axes.
  [[nodiscard]] Array channel(Graph& graph, int64_t number) const;
  [[nodiscard]] std::vector<Array> channels(Graph& graph) const;

 private:
  Array array_;
  std::optional<size_t> channelAxis_;
  size_t dimension_;
  bool isRgb_ = false;
  std::vector<Channel> styles_;
};

// The axes that a Scene with the same arguments takes for a series, in order.
std::vector<size_t> seriesAxesOf(const Header& header, const AxisHints& hints, size_t expected);

// The first volume of a series, whose series axes follow the first `ownAxes` axes.
Array firstOfSeries(Graph& graph, Array series, size_t ownAxes);

// Hints that say an array has no channel axis, whatever its header suggests.
inline const AxisHints kNoChannels{.channelAxis = AxisHints::kNone};

// Flips and swaps the first two axes into the radiological view, and resamples to square pixels.
Array setUpright(Graph& graph, Array channel, bool holdsLabels);

// Resamples the first two axes: labels by the nearest voxel, and values by a cubic.
Array resizedPlanes(Graph& graph, Array channel, std::array<int64_t, 2> sizes, bool holdsLabels);

// Resamples axes `first` and `first + 1` to `sizes`, with the kernel that `curve` names.
Array resized(Graph& graph, Array input, size_t first, std::array<int64_t, 2> sizes,
              const std::string& curve, SampleType type);

// Strips the header of everything that could identify a patient.
Array asFigure(Graph& graph, Array picture);

}  // namespace gput::figure
