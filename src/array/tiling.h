#pragma once

#include <functional>
#include <vector>

#include "array/box.h"

namespace gput {

// A region cut into equal tiles, but for smaller ones at its far ends. They are numbered in file
// order.
struct Tiling {
  Box region;
  std::vector<int64_t> extents;

  // The largest slabs of at most `samples`, or else the least that leave the first `wholeAxes`
  // uncut.
  static Tiling slabs(const Box& region, int64_t samples, size_t wholeAxes = 0);

  // Cuts an axis into the fewest parts of at most `most`, and evens them out.
  void cut(size_t axis, int64_t most);

  bool operator==(const Tiling&) const = default;

  [[nodiscard]] int64_t count() const;
  [[nodiscard]] int64_t tileSamples() const;
  [[nodiscard]] Box tile(int64_t number) const;

  // The number of the tile in the middle of every axis.
  [[nodiscard]] int64_t middle() const;

  // In order. The box lies in the region.
  void forEachTouching(const Box& box, const std::function<void(int64_t number)>& visit) const;
};

}  // namespace gput
