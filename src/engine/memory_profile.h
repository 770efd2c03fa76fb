#pragma once

#include "engine/pass_layout.h"

namespace gput::engine {

// What one pass does with an array. Times are those of the walk's clock.
struct ArrayUsage {
  static constexpr int64_t kNever = -1;

  // When each tile is last taken, and can go.
  std::vector<int64_t> lastTake;

  // From the first thing that it does, or is done to it, until after the last.
  Range active;
  int64_t lastRun = kNever;
  int64_t lastRead = kNever;

  // For a chunked source: the boxes that are read, in order.
  std::vector<Box> reads;

  // For a node: the largest of what each slot is given.
  std::vector<int64_t> slotBytes;

  // For a node: its tile, its slots and its scratch buffers together.
  int64_t workingBytes = 0;

  // The most that its finished tiles take while they wait.
  int64_t waitingBytes = 0;

  // Set when tiles wait for much longer than a halo explains, as when the order changes. Smaller
  // tiles would not help.
  bool waitsLong = false;
};

struct MemoryProfile {
  std::vector<ArrayUsage> arrays;
  int64_t largestBuffer = 0;
  int64_t duration = 0;

  // The most memory in use at once, if the tiles of the arrays in `elsewhere` take none.
  [[nodiscard]] int64_t peakBytes(const std::set<size_t>& elsewhere) const;
};

// Walks a pass without doing it.
MemoryProfile profilePass(const Graph& graph, const PassLayout& layout, const gpu::Traits& traits,
                          const std::set<size_t>& complete);

}  // namespace gput::engine
