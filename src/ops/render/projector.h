#pragma once

#include "ops/render/ray_caster.h"

namespace gput::ops {

struct ProjectorParams {
  RayRequest rays;
  Measure measure = Measure::Max;
  std::optional<double> background;

  // For the maximum of one channel. The result has two: that, and its depth from 0 to 1.
  bool findsDepth = false;
};

// Reduces each ray to a float. Each channel is projected alone.
Array projectRays(Graph& graph, Array volume, const ProjectorParams& request);

}  // namespace gput::ops
