#pragma once

#include <string>
#include <utility>

#include "cmds/command.h"
#include "cmds/shared/length.h"

namespace gput::cmds {

// One of unu's continuous kernels.
struct Curve {
  enum class Shape { Box, Tent, Gauss, Cubic, Cheap, Hann, Blackman };

  Shape shape = Shape::Box;
  Length scale;
  double first = 0;   // the cut-off, the radius, or B
  double second = 0;  // C

  static const Words& names();

  // How far from its centre it reaches, in units of the scale.
  [[nodiscard]] double support() const;

  // `width` is the scale in samples.
  [[nodiscard]] double valueAt(double width, double distance) const;
};

// `parameters` is what follows the colon. Throws UsageError.
Curve parseCurve(const std::string& name, const Words& parameters);

// "gauss:2,3" as "gauss" and its parameters.
std::pair<std::string, Words> splitKernel(const std::string& text);

}  // namespace gput::cmds
