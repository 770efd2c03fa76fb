#pragma once

#include <optional>
#include <vector>

#include "array/geometry/vector3.h"
#include "kernels/render/composite.h"

namespace gput::ops {

// Red, green and blue, from 0 to 1.
using Colour = Vector3;

// A piecewise linear function: up to MOST_CONTROL_POINTS pairs of a voxel value and a height, by
// rising value. It is constant outside them.
template <class Height>
using ControlPoints = std::vector<std::pair<double, Height>>;

// Maps voxel values to opacity and colour, for volume rendering.
struct TransferFunction {
  // Opacity, from 0 to 1, per `unitLength` world units of a ray.
  ControlPoints<double> opacity;
  double unitLength = 1;

  // If set, replaces `opacity` with an isosurface: values from this one up are opaque.
  std::optional<double> surface;

  ControlPoints<Colour> colours;

  // True if a surface's colours come from the volume, which is then premultiplied uchar RGBA.
  bool isTinted = false;

  // The change of value across two voxels at which shading reaches half its strength.
  double relief = 1;
};

// Converts it to the form that the kernel takes.
Appearance appearanceOf(const TransferFunction& transfer);

}  // namespace gput::ops
