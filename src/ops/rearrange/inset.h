#pragma once

#include "engine/graph.h"

namespace gput::ops {

// As unu inset: `patch` replaces the samples from `corner` on. Throws Error unless it fits there.
Array inset(Graph& graph, Array input, Array patch, const std::vector<int64_t>& corner);

}  // namespace gput::ops
