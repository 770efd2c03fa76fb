#pragma once

#include <limits>

#include "engine/graph.h"

namespace gput::ops {

// The least and the greatest finite sample. Long doubles hold every 64-bit integer.
struct Extremes {
  long double least = std::numeric_limits<long double>::infinity();
  long double greatest = -least;
  bool foundNonFinite = false;

  [[nodiscard]] bool foundFinite() const { return least <= greatest; }
  void merge(const Extremes& other);
};

// `known` counts as if the array had such samples.
Extremes findExtremes(Graph& graph, Array input, Scope scope = Scope::Job,
                      const Extremes& known = {});

}  // namespace gput::ops
