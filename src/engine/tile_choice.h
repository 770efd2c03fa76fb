#pragma once

#include "engine/pass_layout.h"

namespace gput::engine {

// A tiling, and what a few of its tiles take.
struct TileChoice {
  Tiling tiling;
  int64_t largestBuffer = 0;
  int64_t totalBytes = 0;

  // The largest of the buffers that grow with the tile.
  int64_t flowingBytes = 0;

  // Rough nanoseconds for each sample made.
  double cost = 0;
};

// Slabs, unless they do not fit the limit or other tiles cost much less. When nothing fits, the
// least. `layout` has the node's region and part size, and all about its inputs.
TileChoice chooseTiles(const Graph& graph, const PassLayout& layout, size_t node,
                       const TileLimits& sizing);

}  // namespace gput::engine
