#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Pastes `patch` into `input` with its first voxel at index `corner`. Throws Error unless it fits.
Array inset(Graph& graph, Array input, Array patch, const std::vector<int64_t>& corner);

}  // namespace gput::ops
