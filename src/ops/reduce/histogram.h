#pragma once

#include <vector>

#include "engine/graph.h"

namespace gput::ops {

struct Histogram {
  std::vector<uint64_t> counts;

  void merge(const Histogram& other);
};

// Counts the finite samples in equal parts of a range, by quantize's rule.
Histogram findHistogram(Graph& graph, Array input, double low, double high, int64_t bins,
                        Scope scope);

}  // namespace gput::ops
