#pragma once

#include "ops/restore/scan_volumes.h"

namespace gput::ops {

struct Debiased {
  Array scan;   // the input divided by the field
  Array field;  // with the input's shape
};

// Removes each volume's smooth multiplicative shading, and keeps its mean. If there is a `mask`,
// the field is fitted, and the mean kept, where that is neither 0 nor NaN.
Debiased debias(Graph& graph, Array scan, Array mask, const RestoreParams& params);

}  // namespace gput::ops
