#pragma once

namespace gput::ops {

// Rules that operations apply to values. Each default gives the right result or an error; `true`
// selects the older rule that scripts for Teem's unu depend on.
struct Policies {
  // Convert to an integer type as C does (toward zero, wrapping round), without rounding or a
  // range check. Histogram counts saturate.
  bool castsTruncate = false;

  // Keep an integer type even where the result has fractions, instead of switching to float.
  bool keepsIntegerType = false;

  // Pair the voxels of two arrays by index, ignoring their positions in the world. In arithmetic
  // the first array gives the shape, and smaller ones repeat to fill it.
  bool pairsByPosition = false;

  // Treat masks and label maps as plain numbers, and channel or time axes as spatial.
  bool ignoresMeaning = false;

  // Let NaN spread through interpolation, count as true in a condition, and come out of `gamma`.
  bool propagatesNan = false;
};

}  // namespace gput::ops
