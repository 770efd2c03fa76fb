#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::figure {

// Picks one volume, or frame, from each series that a figure shows. Frames are numbered from 0 in
// file order, and an array with only one is left as it is.
class FramePicker {
 public:
  // With no `number` it keeps whole series, unless the figure `isStill`: it then takes the first.
  FramePicker(std::optional<int64_t> number, bool isStill) : number_(number), isStill_(isStill) {}

  // A list axis of size `channels` may be channels, as for a Scene. `role` names an array other
  // than the main one in the caption. Throws Error if the series has no such frame.
  Array pick(Graph& graph, Array input, const AxisHints& hints, size_t channels = 0,
             std::string_view role = {});

  // Says which frames were taken unasked, as "frame 0 of 20". Empty if none was.
  [[nodiscard]] const std::string& caption() const { return caption_; }

 private:
  std::optional<int64_t> number_;
  bool isStill_;
  std::string caption_;
};

// The key/value in which a figure hands such a caption on to a sheet.
inline constexpr const char* kCaptionKey = "gput_caption";

}  // namespace gput::figure
