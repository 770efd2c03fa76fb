#pragma once

#include "engine/graph.h"

namespace gput::ops {

// An array whose last axis counts files.
struct Series {
  Array array;

  // Makes the header of one file from that of the array, which may have been quantized since.
  // Returns the key/values that it drops.
  std::function<DroppedKeys(Header& header, int64_t file)> describe;
};

// The pictures of a series, for {frame}. Throws Error unless the array is one.
Series frames(Graph& graph, Array input);

// Every slice along an axis.
Series dice(Graph& graph, Array input, size_t axis);

// For an axis that a file leaves out.
DroppedKeys dropAxis(Header& header, size_t axis, int64_t position);

}  // namespace gput::ops
