#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/boundary.h"

namespace gput::ops {

enum class Rank { Median, Min, Max };

// A median, minimum or maximum filter, giving samples of `type`. `widths` is the window's odd size
// on every axis; at most three may be more than 1.
Array rankFilter(Graph& graph, Array input, Rank rank, std::vector<int64_t> widths,
                 const Edges& edges, SampleType type);

}  // namespace gput::ops
