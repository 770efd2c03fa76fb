#pragma once

#include "array/geometry/affine_map.h"
#include "engine/graph.h"
#include "ops/reslice/resliced_axes.h"

namespace gput::ops {

// What the header of a displacement field says, as ITK reads it. The vectors are in LPS and
// millimetres, unless it states a measurement frame or sample units.
struct FieldLayout {
  // Throws Error if the array is no field, or one whose convention is not ITK's.
  FieldLayout(Graph& graph, const Array& field);

  ReslicedAxes axes;  // its one layer axis holds the components

  // From LPS in millimetres to its indices. A 2-D field is the same at every z.
  AffineMap toIndex;

  // From its components to LPS in millimetres.
  AffineMap toLps;
};

}  // namespace gput::ops
