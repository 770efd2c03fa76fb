#pragma once

#include "gpu/program.h"

namespace gput::cmds {

// Equal parts of a range, as kernels/quantize.cl declares them.
class Levels {
 public:
  Levels(double low, double high, double count)
      : low_(low), high_(high), count_(count), reciprocal_(1 / (high - low)) {}

  // The kernels that find the level of a sample of this type.
  [[nodiscard]] gpu::Program program(SampleType type) const {
    const double width = high_ - low_;
    return gpu::Program{"quantize"}
        .type("IN", type)
        .type("WORK", SampleType::Double)
        .define("DIVIDES", width >= 1e100 || (width > 0 && width <= 1e-100));
  }

 private:
  double low_, high_;
  [[maybe_unused]] double count_, reciprocal_;
};

}  // namespace gput::cmds
