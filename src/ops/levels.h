#pragma once

#include "gpu/program.h"
#include "kernels/levels.h"

namespace gput::ops {

inline Levels makeLevels(double low, double high, double count) {
  return {low, high, count, 1 / (high - low)};
}

// A file of kernels that find the level of a sample of this type.
inline gpu::Program levelProgram(std::string_view file, const Levels& levels, SampleType type) {
  const double width = levels.high - levels.low;
  return gpu::Program{"levels", file}
      .type("IN", type)
      .type("WORK", SampleType::Double)
      .define("DIVIDES", width >= 1e100 || (width > 0 && width <= 1e-100));
}

}  // namespace gput::ops
