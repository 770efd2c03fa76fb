#pragma once

#include <map>

#include "engine/plan.h"
#include "engine/progress.h"
#include "engine/tile_store.h"

namespace gput::engine {

// Runs the passes of one job, and keeps between them what the plan says.
class Executor {
 public:
  Executor(gpu::Device& device, Planner planner, SpillOpener openSpill, Progress& progress)
      : device_(device),
        planner_(std::move(planner)),
        spill_(std::move(openSpill)),
        progress_(progress) {}

  // Plans the graph's first pass, calls `beforeWork`, runs the pass, and adds any value to
  // `findings`. Returns the nodes' notes.
  std::vector<std::string> runPass(
      const Graph& graph, Findings& findings, const std::function<void()>& beforeWork = [] {});

 private:
  gpu::Device& device_;
  Planner planner_;
  Spill spill_;
  Progress& progress_;
  std::map<size_t, TileStore> stores_;
  int64_t passesDone_ = 0;
};

}  // namespace gput::engine
