#pragma once

#include <vector>

#include "engine/graph.h"

namespace gput::ops {

inline constexpr int64_t kMostBins = int64_t{1} << 20;

struct Histogram {
  std::vector<uint64_t> counts;

  void merge(const Histogram& other);
};

// Counts the samples in equal parts of a range, by quantize's rule. Those outside are left out.
Histogram findHistogram(Graph& graph, Array input, double low, double high, int64_t bins,
                        Scope scope = Scope::Job);

// The same as an array, as unu histo makes it. Counts stop at the greatest that the type holds.
Array histogram(Graph& graph, Array input, double low, double high, int64_t bins, SampleType type,
                bool saturates);

// Takes the finite samples as doubles, and those as unsigned keys of the same order. Counts them in
// bins of 2^shift keys, from `first`.
Histogram countKeys(Graph& graph, Array input, uint64_t first, int shift, int64_t bins);

}  // namespace gput::ops
