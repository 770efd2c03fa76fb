#pragma once

#include "ops/reduce/value_range.h"

namespace gput::ops {

struct Quantizing {
  int64_t bits = 8;
  RangeRequest range;
  double gamma = 1;
};

Array quantize(Graph& graph, Array input, const Quantizing& request);

}  // namespace gput::ops
