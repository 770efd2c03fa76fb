#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/pass.h"

namespace gput::engine {

// An array is cut into about this many tiles or parts at most, so that planning is quick.
inline constexpr int64_t kMostTiles = int64_t{1} << 18;

// Rough nanoseconds for each sample of a chunked file.
inline constexpr double kDecodeCost = 4;

// The fewest bytes worth putting in a tile of an array. Smaller tiles would save next to no memory.
constexpr int64_t leastWorthwhile(int64_t arrayBytes) {
  return std::min<int64_t>(4 << 10, arrayBytes / 256);
}

// The sizes, in bytes, that bound the choice of tiles.
struct TileLimits {
  gpu::Traits traits;

  // The fastest size: tiles that stay in a CPU's cache, or few large ones for a GPU.
  int64_t suitableBytes = (traits.cpuTraversal ? 6 : 256) * kMiB;

  // The cap on a buffer, unless a node has no smaller tile. The planner lowers it to fit a pass.
  int64_t limitBytes = 0;

  // For a node with TilePreferences::fixesPartSize: the most that all buffers of one part may take.
  int64_t fixedPartBytes = 0;

  // Where no slab fits, tiles of other shapes are cut no smaller than this.
  int64_t leastTileBytes = 64 << 10;

  [[nodiscard]] int64_t preferredBytes() const { return std::min(limitBytes, suitableBytes); }
};

// How one pass gets the samples of an array.
struct ArrayLayout {
  enum class Way {
    Unused,
    Direct,  // each requested box is read straight from the file
    Tiled,   // each tile is computed or read once, and requested boxes are assembled from tiles
    Stored,  // the same, from tiles that an earlier pass has stored
  };

  Way way = Way::Unused;
  Tiling tiling;
  PartSize partSize;

  // True if the pass needs less than the whole array.
  bool isPartial = false;
};

// The tiles of every array of a pass, by the array's index.
struct PassLayout {
  int64_t limitBytes = 0;
  std::vector<ArrayLayout> arrays;

  // Lower bounds on the memory that the pass takes, from a few sample tiles of each node.
  int64_t leastBytes = 0;
  int64_t largestBuffer = 0;
};

// Chooses the tiles. The sources in `kept` are read whole, in tiles. Other mapped files, and the
// chunked files in `direct`, are read directly.
PassLayout layOut(const Pass& pass, const TileLimits& limits, const std::set<size_t>& kept,
                  const std::set<size_t>& direct);

// For each array that the pass reads or computes, the bounding box of what it needs.
std::map<size_t, Box> regionsNeeded(const Pass& pass);

// The box that a node is given for a need: the need itself or, for a node that accepts more, the
// slab around it if that fits.
Box requestFor(const Pass& pass, const PassLayout& layout, size_t node, const Need& need);

}  // namespace gput::engine
