#pragma once

#include <memory>
#include <optional>

#include "cmds/shared/camera.h"
#include "cmds/shared/measure.h"
#include "pipeline/stage.h"

namespace gput::cmds {

// In the order of kernels/mip_sample.cl.
enum class Sampler { Nearest, Tent, Cubic };

struct RayRequest {
  CameraRequest camera;
  Sampler sampler = Sampler::Tent;
  Measure measure = Measure::Max;
  std::optional<double> background;
};

// Renders the three `spatial` axes. The result's axes are: channels, width, height, the
// turntable's frames, and the last `seriesAxes` of the input.
std::unique_ptr<Stage> makeRayCaster(const Header& input, const std::vector<size_t>& spatial,
                                     size_t seriesAxes, const RayRequest& request);

}  // namespace gput::cmds
