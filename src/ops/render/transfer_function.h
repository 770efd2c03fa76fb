#pragma once

#include <optional>
#include <vector>

#include "array/geometry/vector3.h"
#include "kernels/render/composite.h"

namespace gput::ops {

// Red, green and blue, from 0 to 1.
using Colour = Vector3;

// Points in order of rising value, up to MOST_KNOTS. Straight lines join them, and the ends go on
// level.
template <class Height>
using ControlPoints = std::vector<std::pair<double, Height>>;

// How a volume's values are drawn.
struct TransferFunction {
  // The share of light that is stopped in a stretch of `unitLength`.
  ControlPoints<double> opacity;
  double unitLength = 1;

  // In place of an opacity: values from this one up are solid.
  std::optional<double> surface;

  ControlPoints<Colour> colours;

  // In place of colours, for a surface: the volume is RGBA of uchar, multiplied by its alpha.
  bool isTinted = false;

  // The change of value over two voxels from which on there is a surface to shade.
  double relief = 1;
};

Appearance appearanceOf(const TransferFunction& look);

}  // namespace gput::ops
