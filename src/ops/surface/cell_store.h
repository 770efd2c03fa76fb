#pragma once

#include <span>
#include <vector>

#include "base/host_memory.h"
#include "base/mapped_file.h"
#include "base/range.h"
#include "kernels/surface/surface.h"

namespace gput::ops {

inline uint32_t numberOf(const Cell& cell) { return cell.numberAndCode >> CODE_BITS; }
inline uint8_t codeOf(const Cell& cell) { return static_cast<uint8_t>(cell.numberAndCode); }
inline int32_t positionOf(const Cell& cell, size_t axis) {
  return static_cast<int32_t>(cell.position >> axis * POSITION_BITS & ((1 << POSITION_BITS) - 1));
}

// The surface cells of all the regions of a layer. They arrive in file order, and are kept in
// chunks, each sorted by region. Chunks beyond a share of the memory go to a temporary file.
class CellStore {
 public:
  // The cells of one region in one chunk.
  struct Segment {
    uint32_t number;
    int32_t first, count;
  };

  struct Chunk {
    std::vector<Segment> segments;  // by number
    Range planes;
    int64_t count = 0;
    std::pmr::vector<Cell> held{hostMemory()};  // empty if they are in the file
    int64_t offset = 0;
  };

  struct Sizes {
    // For a store that may take about `memory`, and will get no more than `mostCells`.
    Sizes(int64_t memory, int64_t mostCells);

    // What the store takes, with the chunk that it is sorting.
    [[nodiscard]] std::vector<int64_t> buffers() const;

    int64_t chunkCells, heldCells;
  };

  // With `keepsNeighbours`, a region's cells are sorted along a Z-order curve, not in file order.
  CellStore(const Sizes& sizes, SpillOpener open, bool keepsNeighbours)
      : sizes_(sizes), open_(std::move(open)), keepsNeighbours_(keepsNeighbours) {}

  void add(std::span<const Cell> cells);

  // Call this after the last add().
  void closeChunk();

  [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }

  // Returns some cells of a chunk, which last until `room` is used again.
  std::span<const Cell> read(const Chunk& chunk, Range cells, std::vector<Cell>& room) const;

  // Returns null if the region has no cell in the chunk.
  static const Segment* find(const Chunk& chunk, uint32_t number);

 private:
  // Returns the segments.
  std::vector<Segment> sortPending();

  Sizes sizes_;
  SpillOpener open_;
  bool keepsNeighbours_;
  std::shared_ptr<SpillFile> file_;
  int64_t held_ = 0;
  int64_t spilledBytes_ = 0;
  std::pmr::vector<Cell> pending_{hostMemory()}, spare_{hostMemory()};
  std::vector<Chunk> chunks_;
};

}  // namespace gput::ops
