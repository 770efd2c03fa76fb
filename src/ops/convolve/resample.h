#pragma once

#include <optional>
#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

struct Resampling {
  // Unset for an axis that is left alone.
  std::vector<std::optional<Sampling>> axes;

  // By default the nearest sample of a label map, else Catmull-Rom.
  std::optional<Curve> curve;

  bool normalises = true;
  Edges edges;
  SampleType type;

  // Set when the samplings were chosen to give this.
  std::optional<Length> spacing;

  NonFinite nonFinite = NonFinite::Spreads;
};

Array resample(Graph& graph, Array input, const Resampling& request);

}  // namespace gput::ops
