#pragma once

#include "engine/graph.h"

namespace gput::ops {

struct JoinParams {
  size_t axis = 0;

  // Whether the axis is a new one, even where the arrays have one of that number.
  bool inserts = false;

  // What is known of it. The size is not used.
  Axis description;
};

// As unu join. An array that has one axis fewer than the result is one position of the joined axis.
Array joinArrays(Graph& graph, std::span<const Array> inputs, const JoinParams& request);

// The same, but it matches the arrays' axes in the world, and keeps what is true of the result: its
// space or spacings, its labels and its gradients. Throws Error for a label with two names.
Array joinInWorld(Graph& graph, std::span<const Array> inputs, const JoinParams& request);

}  // namespace gput::ops
