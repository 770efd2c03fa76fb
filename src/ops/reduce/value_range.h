#pragma once

#include "engine/graph.h"

namespace gput::ops {

// One end of quantize's range: a value, or how much of the data to clip there.
struct RangeEnd {
  double amount = 0;
  bool isPercent = true;

  bool operator==(const RangeEnd&) const = default;
};

struct RangeRequest {
  RangeEnd low;
  RangeEnd high;
  int64_t bins = 5000;
  bool blind8 = true;
  Scope scope = Scope::Job;
};

struct ValueRange {
  double low, high;
};

// As unu does: first the extremes, then a histogram, as far as each is needed.
ValueRange findRange(Graph& graph, Array input, const RangeRequest& request);

}  // namespace gput::ops
