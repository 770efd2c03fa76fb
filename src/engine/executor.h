#pragma once

#include "engine/plan.h"
#include "engine/progress.h"
#include "engine/tile_store.h"

namespace gput::engine {

// Plans and runs the passes of one job, and tracks the arrays that they store.
class Executor {
 public:
  // `tileBytes` overrides the tile size that suits the device.
  Executor(Planner planner, SpillOpener openSpill, Progress& progress,
           std::optional<int64_t> tileBytes = {})
      : planner_(std::move(planner)),
        spill_(std::make_shared<Spill>(std::move(openSpill))),
        progress_(progress),
        tileBytes_(tileBytes) {}

  // Frees the stored arrays, whose buffers must not outlive the device.
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  // The device may differ from that of the last pass, and stored arrays then move to it.
  void run(const Pass& pass, gpu::Device& device);

  // Waits for the device. Throws Error if the planner let a pass run that exceeded --memory.
  void finish();

 private:
  Planner planner_;
  std::shared_ptr<Spill> spill_;
  Progress& progress_;
  std::optional<int64_t> tileBytes_;
  gpu::Device* device_ = nullptr;
  std::vector<std::weak_ptr<const Vertex>> stored_;
  int64_t passesDone_ = 0;
};

}  // namespace gput::engine
