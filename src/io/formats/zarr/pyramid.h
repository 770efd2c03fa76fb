#pragma once

#include "array/tiling.h"
#include "io/formats/zarr/stored_axes.h"

namespace gput::io::zarr {

// The levels of an image, and their chunks and shards. They follow from its axes alone.
//
// A shard of the finest level is a *block*. The next `depth` levels have one shard for each block,
// so whoever has a block's samples can write all those shards alone. Coarser levels are made in the
// same way from the last of these, which is a 64th of a volume or less.
struct Pyramid {
  struct Level {
    Tiling chunks;
    std::vector<int64_t> shardSizes;
    std::vector<int64_t> factors;  // how many voxels of the finest level one of its own spans
  };

  explicit Pyramid(const StoredAxes& stored);

  // Returns the blocks of a level whose number is a multiple of `depth`.
  [[nodiscard]] Tiling blocksOf(size_t level) const {
    return {levels[level].chunks.region, blockSizes};
  }

  // Returns 1 or 2 for each axis: by how much a level is coarser than the one before it.
  [[nodiscard]] std::vector<int64_t> stepsTo(size_t level) const;

  std::vector<Level> levels;
  size_t depth = 2;
  std::vector<int64_t> blockSizes;
};

}  // namespace gput::io::zarr
