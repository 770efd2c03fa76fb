#pragma once

#include "ops/pointwise/gamma.h"

namespace gput::ops {

struct QuantizeParams {
  int64_t bits = 8;
  RangeRequest range;
  Gamma gamma;
};

Array quantize(Graph& graph, Array input, const QuantizeParams& request);

// An end that is unset is taken from the header.
Array unquantize(Graph& graph, Array input, ValueRange range, SampleType type, bool asUnu);

}  // namespace gput::ops
