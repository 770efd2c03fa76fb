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

  // Arrays that this pass stores whole for later ones: on the device, unless they are also spilled.
  std::set<size_t> kept;

  // The most device memory in use at once, not counting stored arrays.
  int64_t peakBytes = 0;

  // True if the arrays that earlier passes hold on the device must first move to the file.
  bool spillsHeld = false;
};

// Plans the passes of one job, in the order in which they run.
class Planner {
 public:
  // `expectedResult` is the job's result from a dry run, or null. With it, a --memory that is too
  // small for the last pass is refused before the first.
  explicit Planner(const Budget& budget, Array expectedResult = nullptr)
      : budget_(budget), expectedResult_(std::move(expectedResult)) {}

  // `heldBytes` is the size of the arrays that earlier passes have stored on the device. Throws
  // Error if the pass does not fit in --memory. For a pass of up to 1 MiB that others will follow,
  // the error is put off, so that it can name enough memory for them too.
  Plan plan(const Pass& pass, const TileLimits& limits, int64_t heldBytes);

  // Throws any error that plan() has put off.
  void refuseIfOverBudget(const gpu::Traits& traits) const;

 private:
  Budget budget_;
  Array expectedResult_;

  // Over the passes so far: the highest peak, and the budget that all of them would fit in.
  int64_t largestPeak_ = 0;
  int64_t wantedBytes_ = 0;

  // The memory of one part of the last node that fixes its part size: as planned, and at most.
  int64_t fixedPartBytes_ = 0;
  int64_t largestFixedPart_ = 0;
};

}  // namespace gput::engine
