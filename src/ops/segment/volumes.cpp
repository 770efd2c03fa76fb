#include "ops/segment/volumes.h"

#include "base/error.h"
#include "ops/guessed_axes.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

std::vector<int64_t> sizesWithPlanes(const Header& header, const std::vector<size_t>& axes) {
  std::vector<int64_t> sizes(axes.size() == 1 ? 1 : 0, 1);
  for (const size_t axis : axes) sizes.push_back(header.axes[axis].size);
  return sizes;
}

}  // namespace

Volumes::Volumes(Graph& graph, Array input, std::vector<size_t> axes, std::vector<int64_t> sizes)
    : graph_(graph), header_(input->header()), order_(std::move(axes)), array_(input) {
  if (const int64_t longest = std::ranges::max(sizes); longest > kLongestMaskAxis) {
    throw Error("an axis of {} samples is over the limit of {}", longest, kLongestMaskAxis);
  }
  const std::vector<size_t> all = axesInOrder(header_.axes.size());
  int64_t count = 1;
  for (const size_t axis : all) {
    if (std::ranges::count(order_, axis) > 0) continue;
    order_.push_back(axis);
    count *= header_.axes[axis].size;
  }
  std::vector<size_t> moving = order_;
  std::erase_if(moving, [&](size_t axis) { return header_.axes[axis].size == 1; });
  isReordered_ = !std::ranges::is_sorted(moving);
  if (isReordered_) array_ = permute(graph, withSizes(input, all), order_);
  sizes.push_back(count);
  array_ = withHeader(graph, array_, makeHeader(header_.type, sizes));
}

Volumes::Volumes(Graph& graph, Array input, const std::vector<size_t>& axes)
    : Volumes(graph, input, axes, sizesWithPlanes(input->header(), axes)) {}

Array Volumes::restore(Array result, std::string content, const Derivation& derivation) const {
  if (isReordered_) {
    std::vector<size_t> back(order_.size());
    for (size_t place = 0; place < order_.size(); ++place) back[order_[place]] = place;
    result = permute(graph_, withSizes(result, order_), back);
  } else {
    result = withSizes(result, axesInOrder(order_.size()));
  }
  Header output = header_;
  output.type = result->header().type;
  output.content = std::move(content);
  output.sampleUnits.clear();
  output.oldMin = output.oldMax = kUnset;
  graph_.noteDropped(reviseKeys(header_, derivation, output));
  return withHeader(graph_, result, std::move(output));
}

Array Volumes::withSizes(Array array, const std::vector<size_t>& axes) const {
  Header bare{.type = array->header().type};
  for (const size_t axis : axes) bare.axes.push_back({.size = header_.axes[axis].size});
  return withHeader(graph_, array, std::move(bare));
}

std::array<int64_t, 3> sizesAlong(const Header& header, const std::vector<size_t>& axes) {
  std::array<int64_t, 3> sizes{1, 1, 1};
  for (size_t i = 0; i < axes.size(); ++i) sizes[i] = header.axes[axes[i]].size;
  return sizes;
}

Volumes asThreeAxes(Graph& graph, Array array, const std::vector<size_t>& axes) {
  const std::array sizes = sizesAlong(array->header(), axes);
  return {graph, array, axes, {sizes.begin(), sizes.end()}};
}

std::vector<size_t> spatialAxesOf(Graph& graph, const Header& header, const AxisHints& hints) {
  const Axes axes(header, hints);
  if (axes.space.empty()) throw Error("no axis is spatial; give --channel-axis none");
  noteGuessedChannels(graph, header, hints);
  return axes.space;
}

Derivation keepingLabels(const Header& header, const std::vector<size_t>& axes,
                         const std::vector<double>& reaches) {
  Derivation derivation = Derivation::of(header, Derivation::Values::Kept);
  for (size_t i = 0; i < axes.size(); ++i) derivation.axes[axes[i]].reach = reaches[i];
  if (!isMaskOrLabels(header)) derivation.makes = ValueKind::Labels;
  return derivation;
}

Vector3 spacingsOf(const Geometry& grid) {
  if (std::isnan(grid.voxelVolume())) {
    throw Error("only some axes have a spacing; give each one with `geometry --spacing`");
  }
  Vector3 spacings{kUnset, kUnset, kUnset};
  double finest = kUnset;
  for (size_t i = 0; i < grid.header.axes.size(); ++i) {
    if (grid.header.axes[i].size == 1) continue;
    spacings[i] = length(grid.toSpace.columns[i]);
    finest = std::fmin(finest, spacings[i]);
  }
  for (double& spacing : spacings) {
    if (std::isnan(spacing)) spacing = std::isnan(finest) ? 1 : finest;
  }
  return spacings;
}

double worldLengthOf(const Length& length, const Geometry& grid) {
  if (length.unit.empty()) return length.amount * std::ranges::min(spacingsOf(grid));
  const std::vector<Axis>& axes = grid.header.axes;
  const size_t longest = std::ranges::max_element(axes, {}, &Axis::size) - axes.begin();
  std::ignore = spacingOf(grid.header, longest);
  return length.inUnitOf(grid.header, longest);
}

void checkUnsheared(const Geometry& grid) {
  if (grid.isSheared()) {
    throw Error(
        "the axes are not at right angles, so distances would be wrong; `reslice --upright` first");
  }
}

}  // namespace gput::ops
