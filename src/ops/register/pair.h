#pragma once

#include "ops/register/linear.h"
#include "ops/register/registration.h"

namespace gput::ops {

struct FixedScan {
  PreparedScan compared;

  // If a mask hides part of that: the whole scan, which gives a start.
  std::optional<PreparedScan> unmasked;
};

// Takes two scans through each model up to `model`, and returns their alignment in their own world.
// `progressAt` gives the progress at the end of the linear fit, and then of each level.
Alignment alignPair(Graph& graph, FixedScan& fixed, PreparedScan& input, Model model, Start start,
                    const std::function<int64_t(size_t)>& progressAt);

}  // namespace gput::ops
