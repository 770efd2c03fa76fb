#pragma once

#include "engine/graph.h"

namespace gput::ops {

// A function of a sample: sample * scale - offset, or the square of that. It must lie in [-1, 1].
struct Term {
  double scale = 1;
  double offset = 0;
  bool isSquared = false;
};

// The mean of the term over the finite samples, or NaN if there are none. It is summed in fixed
// point, so the result does not depend on the order of summation.
long double findMeanTerm(Graph& graph, Array input, const Term& term);

}  // namespace gput::ops
