#pragma once

#include <array>

#include "engine/graph.h"

// Operations that give the same samples, in the same order, another header. Each is as unu's, and
// throws Error when the array does not suit it.
namespace gput::ops {

// `output` has the input's type and number of samples.
Array withHeader(Graph& graph, Array input, Header output);

Array reshape(Graph& graph, Array input, const std::vector<int64_t>& sizes);
Array insertAxis(Graph& graph, Array input, size_t place, const Axis& axis);
Array deleteAxis(Graph& graph, Array input, size_t axis);

// With the next one.
Array mergeAxes(Graph& graph, Array input, size_t axis);

Array splitAxis(Graph& graph, Array input, size_t axis, std::array<int64_t, 2> sizes);

}  // namespace gput::ops
