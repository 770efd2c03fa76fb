#pragma once

#include "engine/pass_layout.h"

namespace gput::engine {

// A tiling, with the memory and time that a few sample tiles of it take.
struct TileChoice {
  Tiling tiling;
  int64_t largestBuffer = 0;
  int64_t totalBytes = 0;

  // The largest of the buffers that grow with the tile.
  int64_t flowingBytes = 0;

  // Rough nanoseconds for each output sample.
  double cost = 0;
};

// The size in bytes of each buffer that one part of a node takes: scratch, output and inputs.
std::vector<int64_t> buffersOfPart(const Pass& pass, size_t node, const Box& outputBox,
                                   const Part& part, const gpu::Traits& traits);

// Chooses slabs, unless they exceed the limit or other tiles cost much less. If nothing fits,
// returns the smallest tiles. `layout` must hold the node's region, part size and input tiles.
TileChoice chooseTiles(const Pass& pass, const PassLayout& layout, size_t node,
                       const TileLimits& limits);

}  // namespace gput::engine
