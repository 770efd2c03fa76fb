#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Pastes `patch` into `input` with its first voxel at index `corner`. Throws Error unless it fits.
Array inset(Graph& graph, Array input, Array patch, const std::vector<int64_t>& corner);

struct Patch {
  Array array;
  std::vector<int64_t> corner;  // the index of its first voxel; 0 on the axes that are left out
};

// Pastes the patches in order into an array with the header `output`, whose type they must have. A
// patch with fewer axes is repeated along the last ones. The first must cover the whole array, and
// the others are clipped to it.
Array collage(Graph& graph, Header output, std::span<const Patch> patches);

}  // namespace gput::ops
