#pragma once

#include <array>
#include <functional>

#include "engine/graph.h"

// Operations that change only the header, and keep the samples in their order. Each works as unu's
// does, and throws Error if the array does not suit it.
namespace gput::ops {

// Gives the samples another header, which must have the same type and number of samples.
Array withHeader(Graph& graph, Array input, Header output);

// An axis of space that has a unit but no position starts at 0. This states so for the axes that
// `moves`, or whose start `cut` moves, so that a resampling or a crop can keep their place.
Array withStatedStarts(Graph& graph, Array input, const std::function<bool(size_t axis)>& moves);
Array withStatedStarts(Graph& graph, Array input, const Box& cut);

Array reshape(Graph& graph, Array input, const std::vector<int64_t>& sizes);
Array insertAxis(Graph& graph, Array input, size_t place, const Axis& axis);
Array deleteAxis(Graph& graph, Array input, size_t axis);

// Merges `axis` with the next one.
Array mergeAxes(Graph& graph, Array input, size_t axis);

Array splitAxis(Graph& graph, Array input, size_t axis, std::array<int64_t, 2> sizes);

}  // namespace gput::ops
