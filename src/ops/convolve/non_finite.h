#pragma once

#include "ops/convolve/convolution.h"

namespace gput::ops {

// What NaN and infinity do in a convolution. Where they are left out, the other weights may be
// scaled to add up to 1.
enum class NonFinite { Spreads, Renormalised, LeftOut };

Array convolve(Graph& graph, Array input, Header output, Convolving request, NonFinite nonFinite);

}  // namespace gput::ops
