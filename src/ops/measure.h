#pragma once

#include <array>
#include <string>
#include <vector>

namespace gput::ops {

// How a line of samples becomes one.
enum class Measure { Max, Min, Mean, Sum };

inline const std::vector<std::string> kMeasureNames{"max", "min", "mean", "sum"};

// The kernels' MEASURE.
inline const char* macroOf(Measure measure) {
  return std::array{"MAX", "MIN", "MEAN", "SUM"}[static_cast<size_t>(measure)];
}

constexpr bool sums(Measure measure) { return measure >= Measure::Mean; }

}  // namespace gput::ops
