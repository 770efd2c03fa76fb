#pragma once

#include <optional>

#include "core/axis_roles.h"
#include "engine/graph.h"
#include "ops/measure.h"
#include "ops/render/camera.h"
#include "ops/render/sampler.h"

namespace gput::ops {

struct RayRequest {
  CameraRequest camera;
  std::optional<Sampler> sampler;  // by default the nearest for a label map, else a tent
  Measure measure = Measure::Max;
  std::optional<double> background;
  AxisRoles roles{3};
};

// The result's axes are: channels, width, height, the turntable's frames, and any series.
Array castRays(Graph& graph, Array volume, const RayRequest& request);

}  // namespace gput::ops
