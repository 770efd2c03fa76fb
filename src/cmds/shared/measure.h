#pragma once

#include <string>
#include <vector>

namespace gput::cmds {

// How a line of samples becomes one. In the order of the kernels' MEASURE.
enum class Measure { Max, Min, Mean, Sum };

inline const std::vector<std::string> kMeasureNames{"max", "min", "mean", "sum"};

constexpr bool sums(Measure measure) { return measure >= Measure::Mean; }

}  // namespace gput::cmds
