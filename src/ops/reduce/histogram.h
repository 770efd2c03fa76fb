#pragma once

#include <vector>

#include "engine/graph.h"

namespace gput::ops {

inline constexpr int64_t kMostBins = int64_t{1} << 20;

struct Histogram {
  std::vector<uint64_t> counts;

  void merge(const Histogram& other);
};

// Counts the samples in `bins` equal bins from `low` to `high`, by the same rule as `quantize`.
// Samples outside the range are left out.
Histogram findHistogram(Graph& graph, Array input, double low, double high, int64_t bins,
                        Scope scope = Scope::Job);

// The histogram as a 1-D array of `type`. A count that the type cannot hold is clamped if
// `saturates`, and is an Error otherwise.
Array histogram(Graph& graph, Array input, double low, double high, int64_t bins, SampleType type,
                bool saturates);

// One step of a radix selection. Each finite sample, as a double, is mapped to a 64-bit key that
// sorts in the same order. Counts the keys in bins that are 2^shift wide and start at `first`.
Histogram countKeys(Graph& graph, Array input, uint64_t first, int shift, int64_t bins);

}  // namespace gput::ops
