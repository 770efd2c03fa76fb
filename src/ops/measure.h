#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/measure.h"

namespace gput::ops {

enum class Measure : int32_t { Max = MAX, Min = MIN, Mean = MEAN, Sum = SUM };

inline const std::vector<std::string> kMeasureNames{"max", "min", "mean", "sum"};

constexpr bool sums(Measure measure) { return measure >= Measure::Mean; }

}  // namespace gput::ops
