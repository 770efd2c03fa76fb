#include "ops/rearrange/series.h"

#include "array/axes/axes.h"
#include "base/error.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

// Stated in docs/formats.md.
constexpr int64_t kMostFiles = 10'000'000;

Series splitAlong(Graph& graph, Array input, size_t axis, bool recordsSlice) {
  if (const int64_t files = input->header().axisAt(axis).size; files > kMostFiles) {
    throw Error("a job makes up to {} files, not {}", kMostFiles, files);
  }
  const size_t last = input->header().axes.size() - 1;
  return {axis == last ? input : permute(graph, input, orderMoving(last + 1, axis, last)),
          [=](Header& header, int64_t position) {
            const size_t files = header.axes.size() - 1;
            header.shiftOrigin(files, static_cast<double>(position));
            if (recordsSlice) header.recordOperation("slice", fmt::format("{},{}", axis, position));
            return dropAxis(header, files, position);
          }};
}

}  // namespace

Series frames(Graph& graph, Array input) {
  const Header& array = input->header();
  if (array.axes.size() < 3 ||
      (array.axes.size() == 3 && Axes(array).roles[0] == AxisRole::Colour)) {
    throw Error("{{frame}} needs a series of pictures, as mip --turntable makes, not one of {}",
                array.shapeText());
  }
  return splitAlong(graph, input, Axes(array).frameAxis(), false);
}

Series dice(Graph& graph, Array input, size_t axis) { return splitAlong(graph, input, axis, true); }

DroppedKeys dropAxis(Header& header, size_t axis, int64_t position) {
  const Header before = header;
  Derivation derivation = Derivation::of(before, Derivation::Values::Kept);
  derivation.dropAxis(axis, position);
  header.dropAxis(axis);
  return reviseKeys(before, derivation, header);
}

}  // namespace gput::ops
