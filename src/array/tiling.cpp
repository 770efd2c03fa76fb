#include "array/tiling.h"

#include <numeric>

namespace gput {
namespace {

int64_t tilesAlong(const Tiling& tiling, size_t axis) {
  return ceilDiv(tiling.region[axis].size(), tiling.extents[axis]);
}

}  // namespace

Tiling Tiling::slabs(const Box& region, int64_t samples, size_t wholeAxes) {
  Tiling tiling{region, std::vector<int64_t>(region.axes.size())};
  for (size_t axis = 0; axis < region.axes.size(); ++axis) {
    tiling.cut(axis, axis < wholeAxes ? region[axis].size() : samples / region.stride(axis));
  }
  return tiling;
}

void Tiling::cut(size_t axis, int64_t most) {
  const int64_t size = region[axis].size();
  extents[axis] = ceilDiv(size, ceilDiv(size, std::clamp<int64_t>(most, 1, size)));
}

Tiling Tiling::grouped(const Box& box, int64_t samples, size_t wholeAxes) const {
  Box inTiles = box;
  for (size_t axis = 0; axis < extents.size(); ++axis)
    inTiles[axis] = {box[axis].begin / extents[axis], ceilDiv(box[axis].end, extents[axis])};
  Tiling groups = slabs(inTiles, samples / tileSamples(), wholeAxes);
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    groups.region[axis] = (inTiles[axis] * extents[axis]).within(region[axis]);
    groups.extents[axis] =
        std::min(groups.extents[axis] * extents[axis], groups.region[axis].size());
  }
  return groups;
}

int64_t Tiling::count() const {
  int64_t tiles = 1;
  for (size_t axis = 0; axis < extents.size(); ++axis) tiles *= tilesAlong(*this, axis);
  return tiles;
}

int64_t Tiling::tileSamples() const {
  return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies());
}

Box Tiling::tile(int64_t number) const {
  Box box = region;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    const int64_t along = tilesAlong(*this, axis);
    box[axis].begin += number % along * extents[axis];
    box[axis].end = std::min(box[axis].end, box[axis].begin + extents[axis]);
    number /= along;
  }
  return box;
}

int64_t Tiling::middle() const {
  int64_t number = 0;
  for (size_t axis = extents.size(); axis-- > 0;) {
    number = number * tilesAlong(*this, axis) + (tilesAlong(*this, axis) - 1) / 2;
  }
  return number;
}

void Tiling::forEachTouching(const Box& box, const std::function<void(int64_t)>& visit) const {
  Box touched = box;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    touched[axis] = {(box[axis].begin - region[axis].begin) / extents[axis],
                     ceilDiv(box[axis].end - region[axis].begin, extents[axis])};
  }
  for (int64_t each = 0, all = touched.count(); each < all; ++each) {
    int64_t number = 0;
    int64_t rest = each;
    int64_t stride = 1;
    for (size_t axis = 0; axis < extents.size(); ++axis) {
      number += (touched[axis].begin + rest % touched[axis].size()) * stride;
      rest /= touched[axis].size();
      stride *= tilesAlong(*this, axis);
    }
    visit(number);
  }
}

}  // namespace gput
