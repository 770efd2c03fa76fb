#pragma once

#include "gpu/device.h"
#include "ops/surface/cell_store.h"

namespace gput::ops {

// Finds how far the cells of one store are from the surfaces of the same regions in another.
class NearestCells {
 public:
  // Region numbers go up to `regions`. `targets` must keep neighbours together.
  NearestCells(gpu::Device& device, const CellStore& targets, size_t regions, const Spacings& spacings);

  // Its buffers, for chunks of this many cells.
  static std::vector<int64_t> scratch(int64_t chunkCells);

  // The squared distance of each cell of a chunk: infinite if its region has no target.
  std::vector<double> squaresOf(const CellStore::Chunk& chunk, std::span<const Cell> cells);

 private:
  // Builds a tree over the cells, and returns its root.
  int32_t addTree(std::span<const Cell> cells);

  gpu::Device& device_;
  const CellStore& targets_;
  Spacings spacings_;
  std::vector<int32_t> roots_;  // by region
  std::vector<Leaf> leaves_;
  std::vector<Branch> branches_;
  std::vector<Cell> room_;
};

}  // namespace gput::ops
