#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/levels.h"

namespace gput::ops {

// Returns `count` equal bins over [low, high], in the form that the kernels take.
inline Levels makeLevels(double low, double high, double count) {
  const double width = high - low;
  const bool isExtreme = width >= 1e100 || (width > 0 && width <= 1e-100);
  return {low, high, count, isExtreme ? 0 : 1 / width};
}

// Returns the bin of a value in the range, exactly as levelOf in kernels/levels.cl does.
inline int64_t levelOf(double value, const Levels& levels) {
  if (levels.low == levels.high) return 0;
  const double level = levels.count * (value - levels.low) / (levels.high - levels.low);
  return static_cast<int64_t>(value == levels.high ? levels.count - 1
                                                   : std::min(level, levels.count - 1));
}

}  // namespace gput::ops
