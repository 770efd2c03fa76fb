#pragma once

#include "engine/budget.h"
#include "engine/memory_profile.h"

namespace gput::engine {

// How one pass runs within the memory.
struct Plan {
  PassLayout layout;
  MemoryProfile profile;

  // The arrays whose tiles wait in a temporary file, not on the device.
  std::set<size_t> spilled;

  // Those whose tiles all stay, for a later pass. Others that it needs are made again.
  std::set<size_t> kept;

  // Without the arrays that are kept, by this pass or an earlier one.
  int64_t peakBytes = 0;
};

// Plans the passes of one job, one after another.
class Planner {
 public:
  // The limit in `sizing` is not used.
  Planner(const Budget& budget, const TileLimits& sizing) : budget_(budget), sizing_(sizing) {}

  // For the graph's first pass. Throws Error when that, or a later one, cannot fit.
  Plan next(const Graph& graph);

  // Whether an array is kept for the pass that was planned last, or for one after it.
  [[nodiscard]] bool stillKeeps(size_t array) const { return present_.contains(array); }

  // Whether that is on the device. An array that was may have had to make room.
  [[nodiscard]] bool stillHolds(size_t array) const { return held_.contains(array); }

 private:
  struct Keeping {
    std::set<size_t> kept, spilled;
    int64_t heldBytes = 0;
  };

  // The first pass within some memory, and what the job needs as far as it can be foreseen.
  struct Outlook {
    Plan first;
    int64_t needed = 0;
    int64_t settledBytes = 0;
  };

  [[nodiscard]] Outlook lookAhead(const Graph& graph, int64_t bytes) const;

  // With the largest tiles that fit in `bytes`, or else the least.
  [[nodiscard]] Plan fit(const Graph& graph, size_t root, int64_t bytes,
                         const std::set<size_t>& kept = {}, int64_t settledBytes = 0) const;
  void forgetUnwanted(const Graph& graph);
  [[nodiscard]] Keeping chooseKept(const Graph& graph, const PassLayout& layout,
                                   int64_t room) const;
  [[nodiscard]] int64_t heldBytes() const;

  Budget budget_;
  TileLimits sizing_;
  std::map<size_t, Tiling> present_;
  std::map<size_t, int64_t> held_;  // the bytes of those that are on the device

  // The most that any pass takes.
  int64_t reserve_ = 0;
  bool hasSeenEveryPass_ = false;
};

}  // namespace gput::engine
