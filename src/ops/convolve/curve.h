#pragma once

#include "core/length.h"

namespace gput::ops {

// One of unu's continuous kernels.
struct Curve {
  enum class Shape { Box, Tent, Gauss, Cubic, Cheap, Hann, Blackman };

  Shape shape = Shape::Box;
  Length scale;
  double first = 0;   // the cut-off, the radius, or B
  double second = 0;  // C

  // How far from its centre it reaches, in units of the scale.
  [[nodiscard]] double support() const;

  // `width` is the scale in samples.
  [[nodiscard]] double valueAt(double width, double distance) const;
};

}  // namespace gput::ops
