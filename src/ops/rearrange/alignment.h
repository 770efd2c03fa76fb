#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

// How every command that takes two arrays pairs their samples: by their places in the world, or by
// position where either does not say.
namespace gput::ops {

struct Aligned {
  Array array;

  // Its axes of space, in the order of the model's.
  std::vector<size_t> space;

  bool coincides = false;
};

// Flips and permutes the axes of space to run as the model's do, where they are parallel.
Aligned alignTo(Graph& graph, Array array, Array model, const AxisHints& hints = {});

// Throws Error unless it then lies on the model's grid.
Aligned onGridOf(Graph& graph, Array array, Array model, const AxisHints& hints = {});

// That, repeated along the channels and series that only the model has, so that it has its shape.
Array repeatLike(Graph& graph, Array array, Array model, const AxisHints& hints);

}  // namespace gput::ops
