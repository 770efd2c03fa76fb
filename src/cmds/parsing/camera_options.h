#pragma once

#include "cmds/parsing/options.h"
#include "ops/render/ray_caster.h"

namespace gput::cmds {

// The options of `mip` and `render` that set the picture's size and the camera.
Options cameraOptions(ops::CameraParams& camera);

// Throws UsageError if those options contradict each other.
void checkCamera(const ops::CameraParams& camera);

}  // namespace gput::cmds
