#pragma once

#include "engine/graph.h"

namespace gput::ops {

// sample * scale - offset, or its square. It must lie in [-1, 1].
struct Term {
  double scale = 1;
  double offset = 0;
  bool isSquared = false;
};

// Over the finite samples. The sum is in fixed point, so its order cannot show.
long double findMeanTerm(Graph& graph, Array input, const Term& term);

}  // namespace gput::ops
