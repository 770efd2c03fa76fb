#pragma once

#include "ops/convolve/convolution.h"

namespace gput::ops {

// How a convolution treats NaN and infinite samples.
enum class NonFinite {
  Spreads,       // they spread to every result that they reach, as in unu's `-ne noop`
  Renormalised,  // on each axis in turn they are left out, and the other weights scaled to sum to 1
  LeftOut,       // the same without the scaling
  Stays,         // a result is missing only if its nearest sample is; elsewhere as Renormalised
  Filled,  // as Stays, but only if no finite sample reaches it; for weights that are not negative
};

// Filters or resamples each axis in turn. `output` is the result's header, with its type and sizes.
Array convolve(Graph& graph, Array input, Header output, ConvolveParams params,
               NonFinite nonFinite);

}  // namespace gput::ops
