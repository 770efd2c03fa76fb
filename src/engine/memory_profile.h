#pragma once

#include "engine/pass_layout.h"

namespace gput::engine {

// How one pass uses one array. Times are ticks of the Walk's clock.
struct ArrayUsage {
  static constexpr int64_t kNever = -1;

  // For each tile: when it is last read, after which it is freed.
  std::vector<int64_t> lastTake;

  // The span of time in which the array takes any memory.
  Range active;
  int64_t lastRun = kNever;
  int64_t lastRead = kNever;

  // For a chunked source: the boxes that are read, in order.
  std::vector<Box> reads;

  // For a node: the largest box that each of its input slots is given.
  std::vector<int64_t> slotBytes;

  // For a node: its output tile, input slots and scratch buffers together.
  int64_t workingBytes = 0;

  // The most that finished tiles take while they wait to be read.
  int64_t waitingBytes = 0;

  // True if more tiles wait than a filter's halo explains, as when axes are permuted. Smaller tiles
  // would not reduce that memory.
  bool waitsLong = false;
};

// The memory that a pass would take, by the index of each array.
struct MemoryProfile {
  std::vector<ArrayUsage> arrays;
  int64_t largestBuffer = 0;
  int64_t duration = 0;  // in ticks

  // The most memory in use at once, not counting the waiting tiles of the arrays in `elsewhere`.
  [[nodiscard]] int64_t peakBytes(const std::set<size_t>& elsewhere) const;
};

// Walks a pass without running it. Every tile of the arrays in `complete` is included.
MemoryProfile profilePass(const Pass& pass, const PassLayout& layout, const gpu::Traits& traits,
                          const std::set<size_t>& complete);

}  // namespace gput::engine
