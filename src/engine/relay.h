#pragma once

#include "engine/budget.h"
#include "engine/graph.h"
#include "engine/progress.h"

namespace gput::engine {

// Runs the graph's first pass with no device, if all it does is to drain the bytes of a source.
// Returns whether it did.
bool relay(const Graph& graph, const Budget& budget, Progress& progress,
           const std::function<void()>& beforeWork);

}  // namespace gput::engine
