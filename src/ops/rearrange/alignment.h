#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

// Pairs the voxels of two arrays, for every command that takes two: by their world positions, or by
// index if either has no orientation. The `model` is the array whose grid the result takes.
namespace gput::ops {

// Drops axes of size 1 from the list, down to `least`, so that a 2-D image pairs with one slice.
std::vector<size_t> withoutStubs(const Header& header, std::vector<size_t> axes, size_t least);

struct Aligned {
  Array array;

  // The array's spatial axes, in the order of the model's.
  std::vector<size_t> space;

  bool coincides = false;  // true if it is now on the model's grid
};

// Flips and permutes the array's spatial axes to match the model's, if they are parallel to those.
Aligned alignTo(Graph& graph, Array array, Array model, const AxisHints& hints = {});

// The same, but throws Error unless the array then lies on the model's grid.
Aligned onGridOf(Graph& graph, Array array, Array model, const AxisHints& hints = {});

// The same, and broadcasts the array along the model's channels and series to the model's shape.
Array repeatLike(Graph& graph, Array array, Array model, const AxisHints& hints);

}  // namespace gput::ops
