#pragma once

#include "kernels/levels.h"

namespace gput::ops {

inline Levels makeLevels(double low, double high, double count) {
  const double width = high - low;
  const bool isExtreme = width >= 1e100 || (width > 0 && width <= 1e-100);
  return {low, high, count, isExtreme ? 0 : 1 / width};
}

}  // namespace gput::ops
