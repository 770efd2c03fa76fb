#pragma once

#include <optional>
#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

struct ResampleParams {
  // Unset for an axis that is left alone.
  std::vector<std::optional<Sampling>> axes;

  Curve curve;

  bool normalises = true;
  Edges edges;
  SampleType type;

  // For each axis: set when its sampling was chosen to give this.
  std::vector<std::optional<Length>> spacings;

  NonFinite nonFinite = NonFinite::Spreads;

  // Set to give a floating result the last bits of unu, and so its exact zeros.
  bool sumsAsUnu = false;
};

Array resample(Graph& graph, Array input, const ResampleParams& request);

// Throws Error when no axis can have that many samples.
int64_t roundedSize(double size, size_t axis);

// The spacing is met exactly, so the new samples may cover a little more or less, about the same
// centre.
Sampling samplingAt(const Length& spacing, const Header& header, size_t axis, bool cells);

// Makes an axis, and the origin, those of the new samples.
void describeSampling(Header& header, size_t axis, const Sampling& sampling,
                      const std::optional<Length>& spacing);

}  // namespace gput::ops
