#pragma once

#include <optional>
#include <vector>

#include "engine/graph.h"
#include "ops/convolve/non_finite.h"

namespace gput::ops {

struct ResampleParams {
  // The new sample positions for each axis, or nullopt for an axis that is left alone.
  std::vector<std::optional<Sampling>> axes;

  Curve curve;

  bool normalises = true;  // true to scale each output's weights to a sum of 1
  Edges edges;
  SampleType type;

  // For each axis, the voxel spacing that the user asked for, if any. The header gets it exactly.
  std::vector<std::optional<Length>> spacings;

  NonFinite nonFinite = NonFinite::Spreads;

  // True to make a floating result match unu's bit for bit, including its exact zeros.
  bool sumsAxisByAxis = false;
};

Array resample(Graph& graph, Array input, const ResampleParams& params);

// Rounds the new size of an axis. Throws Error if it is 0 or too large.
int64_t roundedSize(double size, size_t axis);

// Returns the sampling with exactly this spacing. It keeps the centre, so its extent may differ a
// little from the input's. `cells` is false for node-centred samples.
Sampling samplingAt(const Length& spacing, const Header& header, size_t axis, bool cells);

// Updates an axis's size, spacing and direction, and the origin, for the new sample positions.
void describeSampling(Header& header, size_t index, const Sampling& sampling,
                      const std::optional<Length>& spacing);

}  // namespace gput::ops
