#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/measure.h"

namespace gput::ops {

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

// As Teem spells them.
inline const std::vector<std::string> kMeasureNames{"max",  "min",     "mean", "sum",      "L1",
                                                    "Linf", "product", "L2",   "variance", "stdv"};

// Unset for one that picks a sample.
constexpr bool sums(Measure measure) { return measure >= Measure::Mean; }

}  // namespace gput::ops
