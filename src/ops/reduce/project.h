#pragma once

#include "engine/graph.h"
#include "ops/measure.h"
#include "ops/policies.h"

namespace gput::ops {

// Several measures are joined on a new first axis. With no type, extremes keep the input's, and the
// rest are floating. As unu, a mean keeps it too, and the cast is that of C.
Array project(Graph& graph, Array input, size_t axis, const std::vector<Measure>& measures,
              std::optional<SampleType> type, const Policies& policies = {});

}  // namespace gput::ops
