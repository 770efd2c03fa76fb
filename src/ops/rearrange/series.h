#pragma once

#include "engine/graph.h"

namespace gput::ops {

// An array that is written as many files: one for each index on its last axis.
struct Series {
  Array array;

  // A callback that turns the array's header, which may have been quantized since, into the header
  // of one file. It returns the key/values that it had to drop.
  std::function<DroppedKeys(Header& header, int64_t file)> describe;
};

// Splits a series into its frames, for a name with {frame}. Throws Error if it is no series.
Series frames(Graph& graph, Array input);

// Splits an array into its slices along an axis.
Series dice(Graph& graph, Array input, size_t axis);

// Removes an axis from a header, keeping the key/values of that `position`. Returns those dropped.
DroppedKeys dropAxis(Header& header, size_t axis, int64_t position);

}  // namespace gput::ops
