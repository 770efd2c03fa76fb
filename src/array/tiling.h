#pragma once

#include <functional>
#include <vector>

#include "array/box.h"

namespace gput {

// A box cut into a grid of tiles, numbered with axis 0 fastest. The last on an axis may be smaller.
struct Tiling {
  Box region;
  std::vector<int64_t> extents;  // a tile's size on each axis

  // Cuts the region into the largest slabs (contiguous runs) of at most `samples`. The first
  // `wholeAxes` axes are never cut, even if a slab is then larger.
  static Tiling slabs(const Box& region, int64_t samples, size_t wholeAxes = 0);

  // Cuts an axis into the fewest parts of at most `most` samples, as even in size as possible.
  void cut(size_t axis, int64_t most);

  // Rounds `box` out to tiles, and cuts it into boxes of whole tiles, each a slab of them: of at
  // most `samples`, unless a tile is larger. The first `wholeAxes` are not cut. The region starts
  // at 0.
  [[nodiscard]] Tiling grouped(const Box& box, int64_t samples, size_t wholeAxes = 0) const;

  bool operator==(const Tiling&) const = default;

  [[nodiscard]] int64_t count() const;
  [[nodiscard]] int64_t tileSamples() const;
  [[nodiscard]] Box tile(int64_t number) const;

  // Returns the number of the tile at the centre of the region.
  [[nodiscard]] int64_t middle() const;

  // Calls `visit`, in order, for each tile that overlaps `box`, which must lie in the region.
  void forEachTouching(const Box& box, const std::function<void(int64_t number)>& visit) const;
};

}  // namespace gput
