#pragma once

#include "ops/convolve/convolution.h"

namespace gput::ops {

// What NaN and infinity do in a convolution.
enum class NonFinite {
  // Those of unu. Axis by axis, the other weights may be scaled to add up to 1.
  Spreads,
  Renormalised,
  LeftOut,

  // Each stays where it is the nearest sample. Elsewhere the finite ones share its weight.
  Stays,
};

Array convolve(Graph& graph, Array input, Header output, ConvolveParams request,
               NonFinite nonFinite);

}  // namespace gput::ops
