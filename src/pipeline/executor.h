#pragma once

#include <deque>
#include <functional>

#include "pipeline/chain.h"
#include "pipeline/plan.h"
#include "pipeline/progress.h"
#include "pipeline/slab_cache.h"

namespace gput::pipeline {

// Runs a chain from its end: asking for a slab of the result pulls what that needs through every
// stage before it.
class Executor {
 public:
  Executor(Chain& chain, Plan plan, gpu::Device& device, Progress& progress);

  // Runs the surveys, which completes every header. A survey that the last stage shares with the
  // rest of the batch is given one pass, which is left open.
  void survey(bool forBatch);

  // Hands over the result, slab by slab.
  void drain(const std::function<void(gpu::Download)>& take);

  // Makes the checks that come after the last sample.
  void conclude();

 private:
  void sweep(const Link& link, Survey& survey);
  std::vector<Slab> pull(const Link& link, const std::function<Range(size_t)>& rangeOf);
  Slab read(Input& file, Range wanted);
  Slab compute(const Link& link, Range wanted);
  void fold(const Link& link, Fold& fold, const Slab& made);

  Chain& chain_;
  Plan plan_;
  gpu::Device& device_;
  Progress& progress_;
  std::deque<SlabCache> caches_;
  int64_t sweeps_ = 1;
  int64_t sweepsDone_ = 0;
};

}  // namespace gput::pipeline
