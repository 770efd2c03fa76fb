#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/graph.h"

namespace gput::engine {

// An array is cut into about this many tiles or parts at most, so that planning is quick.
inline constexpr int64_t kMostTiles = int64_t{1} << 18;

// The least bytes in a tile of an array. Tiles that are both smaller and more would save next to
// nothing, and be slow.
constexpr int64_t leastWorthwhile(int64_t arrayBytes) {
  return std::min<int64_t>(4 << 10, arrayBytes / 256);
}

struct TileLimits {
  gpu::Traits traits;

  // A CPU's tiles stay in its cache. A GPU's are few.
  int64_t suitableBytes = (traits.cpuTraversal ? 6 : 256) * kMiB;

  // No buffer is larger, unless a node can make nothing smaller.
  int64_t limitBytes = 0;

  // All that a part may take, unless it is the least, where a node settles its parts.
  int64_t settledBytes = 0;

  // Where no slab fits, other tiles are cut no smaller than this.
  int64_t leastTileBytes = 64 << 10;

  [[nodiscard]] int64_t preferredBytes() const { return std::min(limitBytes, suitableBytes); }
};

// How one pass comes by an array.
struct ArrayLayout {
  enum class Way {
    Unused,
    Direct,   // each request is read from the file
    Tiled,    // its tiles are made or read once, and requests are put together from them
    Present,  // likewise, but an earlier pass has left the tiles
  };

  Way way = Way::Unused;
  Tiling tiling;
  PartSize partSize;

  // Whether the pass asks for anything less than the whole array.
  bool isPartial = false;
};

// The tiles of every array that one pass takes.
struct PassLayout {
  size_t root = 0;
  int64_t limitBytes = 0;
  std::vector<ArrayLayout> arrays;

  // From a few tiles of each node: no run takes less.
  int64_t leastBytes = 0;
  int64_t largestBuffer = 0;
};

// `present` has the tilings that earlier passes left. The files in `tiled` are not read directly.
PassLayout layOut(const Graph& graph, size_t root, const TileLimits& sizing,
                  const std::map<size_t, Tiling>& present, const std::set<size_t>& tiled);

// The part of each array, by its id, that a pass depends on.
std::map<size_t, Box> regionsNeeded(const Graph& graph, size_t root);

// What a node is given for a need: a slab round it, where it takes more and that fits.
Box requestFor(const Graph& graph, const PassLayout& layout, size_t node, const Need& need);

}  // namespace gput::engine
