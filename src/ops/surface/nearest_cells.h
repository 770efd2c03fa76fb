#pragma once

#include "gpu/device.h"
#include "ops/surface/cell_store.h"

namespace gput::ops {

// Finds how far the cells of one store are from the surfaces of the same regions in another.
class NearestCells {
 public:
  // Region numbers go up to `regions`. `targets` must keep neighbours together.
  NearestCells(gpu::Device& device, const CellStore& targets, size_t regions,
               const Spacings& spacings);

  // Its buffers, for chunks of this many cells.
  static std::vector<int64_t> scratch(int64_t chunkCells);

  // The squared distance of each cell of a chunk: infinite if its region has no target.
  std::vector<double> squaresOf(const CellStore::Chunk& chunk, std::span<const Cell> cells);

 private:
  // Lowers the squares of the cells whose regions have one of these segments of a target chunk.
  void search(const gpu::Buffer& queries, int64_t count, const CellStore::Chunk& chunk,
              const std::vector<CellStore::Segment>& segments, const gpu::Buffer& squares);

  gpu::Device& device_;
  const CellStore& targets_;
  Spacings spacings_;
  size_t regions_;
  std::vector<Cell> room_;
};

}  // namespace gput::ops
