#pragma once

#include "ops/render/ray_caster.h"

namespace gput::ops {

// The options of an intensity projection, such as a MIP.
struct ProjectorParams {
  RayParams rays;
  Measure measure = Measure::Max;
  std::optional<double> background;  // for rays that miss the volume; by default its least value

  // For the maximum of one channel: true adds a second channel, the maximum's depth from 0 to 1.
  bool findsDepth = false;
};

// Casts a ray for each pixel, and reduces its samples to a float. Each channel is projected alone.
Array projectRays(Graph& graph, Array volume, const ProjectorParams& params);

}  // namespace gput::ops
