#pragma once

#include <optional>

#include "engine/graph.h"

namespace gput::ops {

// Samples a and b count as equal if |a - b| <= absolute + relative * |b|.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

struct Differences {
  int64_t count = 0;  // of samples that differ
  double largestGap = 0;
  int64_t firstLargest = 0;  // the index, in file order, of the first sample with that gap
};

// Compares two arrays sample by sample. Unset if they differ in shape.
std::optional<Differences> compare(Graph& graph, std::span<const Array> pair, Tolerance tolerance);

// A uchar picture over the first two spatial axes: 255 where any sample along the other axes
// differs, and 255 everywhere if the shapes do.
Array markDifferences(Graph& graph, std::span<const Array> pair, Tolerance tolerance);

}  // namespace gput::ops
