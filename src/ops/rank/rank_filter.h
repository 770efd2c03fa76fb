#pragma once

#include <vector>

#include "engine/graph.h"
#include "ops/boundary.h"

namespace gput::ops {

enum class Rank { Median, Min, Max };

// `widths` has an odd number for every axis; at most three are more than 1.
Array rankFilter(Graph& graph, Array input, Rank rank, std::vector<int64_t> widths,
                 const Edges& edges, SampleType type);

}  // namespace gput::ops
