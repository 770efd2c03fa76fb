#include "ops/restore/alpha.h"

#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

std::optional<size_t> axisWithAlpha(const Header& header) {
  if (isGreyWithAlpha(header)) return 0;
  const auto found = std::ranges::find(header.axes, "RGBA-color", &Axis::kind);
  if (found == header.axes.end()) return std::nullopt;
  return found - header.axes.begin();
}

Array channelsOf(Graph& graph, Array picture, size_t axis, Range channels) {
  Box box = Box::whole(picture->header());
  box[axis] = channels;
  return crop(graph, picture, box);
}

}  // namespace

Array withoutAlpha(Graph& graph, Array picture) {
  const std::optional<size_t> axis = axisWithAlpha(picture->header());
  if (!axis) return picture;
  const int64_t count = picture->header().axes[*axis].size - 1;
  const Array colours = channelsOf(graph, picture, *axis, {0, count});
  Header header = colours->header();
  header.content = picture->header().content;
  header.axes[*axis].kind = count == 3 ? "RGB-color" : "list";
  return withHeader(graph, colours, std::move(header));
}

Array withAlphaOf(Graph& graph, Array result, Array picture) {
  const std::optional<size_t> axis = axisWithAlpha(picture->header());
  if (!axis) return result;
  Header header = result->header();
  header.axes[*axis] = picture->header().axes[*axis];
  const int64_t count = header.axes[*axis].size;
  const Array alpha = channelsOf(graph, picture, *axis, {count - 1, count});
  const std::array parts{
      result, addPointwise(graph, {alpha, Expression(alpha), Cast::checked(header.type)})};
  return withHeader(graph, joinArrays(graph, parts, {*axis}), std::move(header));
}

}  // namespace gput::ops
