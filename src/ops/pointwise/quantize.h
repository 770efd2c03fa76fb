#pragma once

#include "ops/pointwise/gamma.h"

namespace gput::ops {

// How to map a range of values onto an unsigned type of 8, 16 or 32 bits.
struct QuantizeParams {
  int64_t bits = 8;
  RangeParams range;
  Gamma gamma;
};

Array quantize(Graph& graph, Array input, const QuantizeParams& params);

// Maps integer levels back onto `range`. An end that is NaN is taken from the header's old min or
// old max. `addsSignedOffset` selects unu's wrong offset for signed types, and its unchecked cast.
Array unquantize(Graph& graph, Array input, ValueRange range, SampleType type,
                 bool addsSignedOffset);

}  // namespace gput::ops
