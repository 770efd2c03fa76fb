#pragma once

#include "cmds/parsing/options.h"
#include "ops/render/ray_caster.h"

namespace gput::cmds {

// From -s to --turntable.
std::vector<Option> cameraOptions(ops::CameraRequest& camera);

// Throws UsageError when they contradict each other.
void checkCamera(const ops::CameraRequest& camera);

}  // namespace gput::cmds
