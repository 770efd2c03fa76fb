#pragma once

#include <optional>

#include "engine/graph.h"

namespace gput::ops {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

struct Differences {
  int64_t count = 0;
  double largestGap = 0;
  int64_t firstLargest = 0;
};

// Empty when the two arrays differ in shape.
std::optional<Differences> compare(Graph& graph, std::span<const Array> pair, Tolerance tolerance);

// A picture over the first two spatial axes: white where any sample behind a pixel differs, and all
// white when the shapes do.
Array markDifferences(Graph& graph, std::span<const Array> pair, Tolerance tolerance);

}  // namespace gput::ops
