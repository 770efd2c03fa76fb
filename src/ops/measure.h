#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/measure.h"

namespace gput::ops {

// How a projection reduces a line of samples to one value.
enum class Measure : int32_t {
  Max = MAX,
  Min = MIN,
  Mean = MEAN,
  Sum = SUM,
  AbsoluteSum = L1,
  AbsoluteMax = LINF,
  Product = PRODUCT,
  Length = L2,
  Variance = VARIANCE,
  Deviation = DEVIATION
};

// Teem's name for each Measure, in order.
inline const std::vector<std::string> kMeasureNames{"max",  "min",     "mean", "sum",      "L1",
                                                    "Linf", "product", "L2",   "variance", "stdv"};

// True if the measure accumulates samples; false for Max and Min, which pick one.
constexpr bool sums(Measure measure) { return measure >= Measure::Mean; }

}  // namespace gput::ops
