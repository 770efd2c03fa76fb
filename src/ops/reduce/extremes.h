#pragma once

#include <limits>

#include "engine/graph.h"

namespace gput::ops {

// The minimum and maximum of the finite samples. A long double holds every 64-bit integer exactly.
struct Extremes {
  long double least = std::numeric_limits<long double>::infinity();
  long double greatest = -least;
  bool foundNonFinite = false;

  [[nodiscard]] bool foundFinite() const { return least <= greatest; }
  void merge(const Extremes& other);
};

// Takes one pass. `known` is merged into the result.
Extremes findExtremes(Graph& graph, Array input, Scope scope = Scope::Job,
                      const Extremes& known = {});

}  // namespace gput::ops
