#pragma once

#include "engine/graph.h"
#include "ops/measure.h"

namespace gput::ops {

// Several measures are joined on a new first axis.
Array project(Graph& graph, Array input, size_t axis, const std::vector<Measure>& measures,
              SampleType type);

}  // namespace gput::ops
