#include "figure/compose/frame.h"

#include "base/error.h"
#include "figure/colour/labels.h"
#include "ops/rearrange/rearrange.h"

namespace gput::figure {

Array FramePicker::pick(Graph& graph, Array input, const AxisHints& hints, size_t channels,
                        std::string_view role) {
  if (!number_ && !isStill_) return input;
  const Header& header = input->header();
  std::vector<size_t> axes =
      seriesAxesOf(header, hints, channels > 0 ? channels : layerCount(header));
  if (axes.empty()) return input;

  Box box = Box::whole(header);
  int64_t count = 1;
  for (const size_t axis : axes) {
    box[axis] = Range{0, 1} + number_.value_or(0) / count % header.axes[axis].size;
    count *= header.axes[axis].size;
  }
  if (number_ >= count) {
    throw Error("--frame {} is past the end: {} has frames 0 to {}", number_.value_or(0),
                input->name, count - 1);
  }
  if (!number_) {
    caption_ += fmt::format("{}{}{}frame 0 of {}", caption_.empty() ? "" : "; ", role,
                            role.empty() ? "" : " ", count);
  }
  // An axis stays if dropping it would renumber the one that --channel-axis names.
  std::erase_if(axes, [&](size_t axis) { return static_cast<int64_t>(axis) < hints.channelAxis; });
  return axes.empty() ? ops::crop(graph, input, box) : ops::slice(graph, input, box, axes);
}

}  // namespace gput::figure
