#include "ops/rearrange/series.h"

#include "array/axes/axes.h"
#include "base/error.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

// Stated in docs/formats.md.
constexpr int64_t kMostFiles = 10'000'000;

Array withAxisLast(Graph& graph, Array input, size_t axis) {
  if (const int64_t files = input->header().axisAt(axis).size; files > kMostFiles) {
    throw Error("a job makes up to {} files, not {}", kMostFiles, files);
  }
  const size_t count = input->header().axes.size();
  return axis + 1 == count ? input : permute(graph, input, orderMoving(count, axis, count - 1));
}

}  // namespace

Series frames(Graph& graph, Array input) {
  const Header& array = input->header();
  if (array.axes.size() < 3 ||
      (array.axes.size() == 3 && Axes(array).roles[0] == AxisRole::Colour)) {
    throw Error("{{frame}} needs a series of pictures, as mip --turntable makes, not one of {}",
                array.shapeText());
  }
  return {withAxisLast(graph, input, Axes(array).frameAxis()), [](Header& header, int64_t frame) {
            header.shiftOrigin(header.axes.size() - 1, static_cast<double>(frame));
            return dropAxis(header, header.axes.size() - 1, frame);
          }};
}

Series dice(Graph& graph, Array input, size_t axis) {
  return {withAxisLast(graph, input, axis), [axis](Header& header, int64_t position) {
            const size_t last = header.axes.size() - 1;
            header.shiftOrigin(last, static_cast<double>(position));
            header.recordOperation("slice", fmt::format("{},{}", axis, position));
            return dropAxis(header, last, position);
          }};
}

DroppedKeys dropAxis(Header& header, size_t axis, int64_t position) {
  const Header before = header;
  Derivation derivation = Derivation::of(before, Derivation::Values::Kept);
  derivation.dropAxis(axis, position);
  header.dropAxis(axis);
  return reviseKeys(before, derivation, header);
}

}  // namespace gput::ops
