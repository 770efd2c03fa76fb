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
                        Scope scope = Scope::Job);

// Takes the finite samples as doubles, and those as unsigned keys of the same order. Counts them in
// bins of 2^shift keys, from `first`.
Histogram countKeys(Graph& graph, Array input, uint64_t first, int shift, int64_t bins);

}  // namespace gput::ops
