#include "ops/rearrange/sparse_slices.h"

#include "array/axes/axes.h"
#include "array/keys/dicom_keys.h"
#include "base/error.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/extremes.h"

namespace gput::ops {
namespace {

// Returns the map with whole numbers that takes a box of these sizes to nearly the same indices, if
// there is one that only permutes, flips and shifts.
std::optional<AffineMap> snappedToVoxels(const AffineMap& map, const Vector3& sizes) {
  constexpr double kMostShift = 0.25;
  AffineMap whole = map;
  for (Vector3* const vector :
       {&whole.columns[0], &whole.columns[1], &whole.columns[2], &whole.shift}) {
    for (double& number : *vector) number = std::round(number);
  }
  // A single slice says nothing of the direction in which the others lie.
  if (sizes[2] == 1) whole.columns[2] = cross(whole.columns[0], whole.columns[1]);
  const auto isUnit = [](const Vector3& column) { return length(column) == 1; };
  if (!std::ranges::all_of(whole.columns, isUnit) || !whole.isInvertible()) return std::nullopt;
  for (unsigned corner = 0; corner < 8; ++corner) {
    Vector3 index{};
    for (size_t i = 0; i < 3; ++i) index[i] = (corner >> i & 1) * (sizes[i] - 1);
    if (!(length(map.ofPoint(index) - whole.ofPoint(index)) < kMostShift)) return std::nullopt;
  }
  return whole;
}

[[noreturn]] void askForAllSlices() {
  throw Error(
      "a segment reaches the end of this DICOM segmentation, which may leave out the empty slices "
      "beyond; begin with `reslice --like SERIES then`");
}

}  // namespace

void refuseCutSegmentation(Graph& graph, Array array) {
  if (!isDicomSegmentation(array->header())) return;
  graph.retain(array);
  const size_t axis = Axes(array->header()).space.back();
  Box slice = Box::whole(array->header());
  for (const int64_t end : {int64_t{0}, slice[axis].end - 1}) {
    slice[axis] = {end, end + 1};
    if (findExtremes(graph, crop(graph, array, slice)).greatest > 0) askForAllSlices();
  }
}

void refuseSingleSliceSegmentation(Array array) {
  if (isDicomSegmentation(array->header()) && Geometry(array->header()).sizes()[2] == 1)
    askForAllSlices();
}

Array withEmptySlices(Graph& graph, Array array, const Geometry& grid) {
  Header header = array->header();
  const std::vector<size_t> space = Axes(header).space;
  const Geometry own(header, space);
  if (space.size() != 3 || !own.isOriented() || !grid.isOriented() || !grid.toLps.isInvertible())
    return array;
  const AffineMap gridToLps = grid.seenFrom(own, false).toLps;
  const auto toGrid = snappedToVoxels(gridToLps.inverse() * own.toLps, own.sizes());
  if (!toGrid) return array;

  const AffineMap stated = own.fromSpace.inverse() * gridToLps * *toGrid;
  const Vector3 first = toGrid->inverse().ofPoint({});
  const Vector3 last = toGrid->inverse().ofPoint(grid.sizes() - Vector3{1, 1, 1});
  Box box = Box::whole(header);
  for (size_t i = 0; i < 3; ++i) {
    const auto [low, high] = std::minmax(first[i], last[i]);
    if (low > 0 || high < own.sizes()[i] - 1) return array;
    box[space[i]] = {std::llround(low), std::llround(high) + 1};
    setFirstThree(header.axes[space[i]].direction, stated.columns[i]);
  }
  setFirstThree(header.origin, stated.shift);
  return pad(graph, withHeader(graph, array, std::move(header)), box, {Boundary::Pad});
}

}  // namespace gput::ops
