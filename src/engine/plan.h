#pragma once

#include "engine/budget.h"
#include "engine/memory_profile.h"

namespace gput::engine {

// How one pass runs within the memory budget. The sets hold indices of the pass's arrays.
struct Plan {
  PassLayout layout;
  MemoryProfile profile;

  // Arrays whose finished tiles go to a temporary file instead of staying on the device.
  std::set<size_t> spilled;

  // Arrays that are stored whole for later passes: on the device, unless they are also spilled.
  std::set<size_t> kept;

  // The most device memory in use at once, not counting stored arrays.
  int64_t peakBytes = 0;

  // True if the arrays that earlier passes hold on the device must first move to the file.
  bool spillsHeld = false;
};

// Plans the passes of one job, in the order in which they run.
class Planner {
 public:
  // `expectedResult` may be null. It is the job's result as a dry run saw it, and lets a refusal
  // name enough memory for the last pass too.
  explicit Planner(const Budget& budget, Array expectedResult = nullptr)
      : budget_(budget), expectedResult_(std::move(expectedResult)) {}

  // `heldBytes` is the size of the arrays that are stored on the device. Throws Error if the pass
  // cannot fit. A tiny pass that others will follow is let through, so that the refusal can name
  // enough memory for those too.
  Plan plan(const Pass& pass, const TileLimits& limits, int64_t heldBytes);

  // Throws that refusal, if no later pass has.
  void refuseIfOverBudget(const gpu::Traits& traits) const;

 private:
  // Returns the budget for tiles, once it is known that the job needs more than the usual one.
  [[nodiscard]] int64_t stretchOrRefuse(const TileLimits& limits) const;

  Budget budget_;
  Array expectedResult_;

  // Over the passes so far: the most that one took, and the budget that the neediest one asks for.
  int64_t largestPeak_ = 0;
  int64_t wantedBytes_ = 0;
  bool isPartSizeFixed_ = false;
};

}  // namespace gput::engine
