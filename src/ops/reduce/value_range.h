#pragma once

#include "engine/graph.h"

namespace gput::ops {

// One end of a range of values: a number, or the percentage of the samples to clip at that end.
struct RangeEnd {
  double amount = 0;
  bool isPercent = true;

  bool operator==(const RangeEnd&) const = default;
};

struct RangeParams {
  RangeEnd low;
  RangeEnd high;
  int64_t bins = 5000;  // of the histogram for percentages
  bool blind8 = true;   // take an 8-bit type's whole range for the extremes
  Scope scope = Scope::Job;
};

struct ValueRange {
  double low, high;
};

// Resolves both ends to numbers, as `unu quantize` does. A percentage takes a pass for the extremes
// and, unless it is 0, another for a histogram.
ValueRange findRange(Graph& graph, Array input, const RangeParams& params);

}  // namespace gput::ops
