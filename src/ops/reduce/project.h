#pragma once

#include "engine/graph.h"
#include "ops/measure.h"
#include "ops/policies.h"

namespace gput::ops {

// Reduces `axis` by each measure; several are joined on a new first axis. By default Min and Max
// keep the input's type, as does Mean under `keepsIntegerType`. Other results are floating.
Array project(Graph& graph, Array input, size_t axis, const std::vector<Measure>& measures,
              std::optional<SampleType> type, const Policies& policies = {});

}  // namespace gput::ops
