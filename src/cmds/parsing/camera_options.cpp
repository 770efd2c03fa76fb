#include "cmds/parsing/camera_options.h"

#include <cmath>

namespace gput::cmds {
namespace {

constexpr int64_t kMostFrames = 100000;

const Words kViewNames{"anterior", "posterior", "left",     "right", "superior",
                       "inferior", "coronal",   "sagittal", "axial"};

ops::View parseView(const std::string& word) {
  using enum ops::View;
  return std::array{
      Anterior, Posterior, Left, Right, Superior, Inferior, Anterior, Left, Inferior}[parseChoice(
      "view", word, kViewNames)];
}

// mrender's `-fv nan` asks for no angle.
std::optional<double> parseFieldOfView(const std::string& word) {
  const double degrees = parseNumber(word);
  if (std::isnan(degrees)) return std::nullopt;
  if (degrees <= 0 || degrees >= 180) throw UsageError("{} is not between 0 and 180", word);
  return degrees;
}

}  // namespace

Options cameraOptions(ops::CameraParams& camera) {
  return {{"--view", "VIEW",
           "The side to look from: anterior (or coronal), posterior, left (or sagittal), right, "
           "superior or inferior (or axial). Follows the file's space, or LPS if it has none. "
           "Default: anterior, or axial for a thin stack with no orientation.",
           store(camera.view, parseView), kViewNames},
          {"--azimuth", "DEG",
           "Orbit the camera to the right, round the up axis, by this many degrees.",
           store(camera.azimuth, parseFinite)},
          {"--elevation", "DEG", "Orbit the camera upward by this many degrees.",
           store(camera.elevation, parseFinite)},
          {"-fr", "X Y Z", "The camera's position in world coordinates, instead of --view.",
           storeFinite(camera.from)},
          {"--at", "X Y Z", "The point to look at. Default: the volume's centre.",
           storeFinite(camera.at)},
          {"-up", "X Y Z", "The direction that is up. Default: superior.", storeFinite(camera.up)},
          {"-fv", "DEG",
           "Use perspective, with this vertical field of view in degrees. Default: orthographic.",
           store(camera.fieldOfView, parseFieldOfView)},
          {"-ur", "A B", "The picture's left and right edges, in world units from -at.",
           storeFinite(camera.window[0])},
          {"-vr", "A B", "The picture's top and bottom edges, in world units from -at.",
           storeFinite(camera.window[1])},
          {"-dn", "D",
           "The near clipping plane, in world units beyond -at; negative is toward the camera.",
           store(camera.near, parseFinite)},
          {"-df", "D", "The far clipping plane, measured in the same way.",
           store(camera.far, parseFinite)},
          {"-step", "D",
           "The step along each ray, in world units. Default: half the smallest voxel spacing.",
           store(camera.step, parsePositive)},
          {"--turntable", "N",
           "Render N views round the up axis, at one scale. They make one array, or one file each "
           "with {frame} in -o.",
           storeInteger(camera.turntable, 1, kMostFrames)}};
}

void checkCamera(const ops::CameraParams& camera) {
  if (camera.near && camera.far && *camera.near > *camera.far) {
    throw UsageError("the near plane, -dn, is beyond the far one, -df");
  }
  if (camera.up && length(*camera.up) == 0) throw UsageError("-up has no direction");
  if (camera.from && camera.at) ops::checkLineOfSight(*camera.at - *camera.from, camera.up);
  for (const auto& window : camera.window) {
    if (window && (*window)[0] == (*window)[1]) throw UsageError("-ur or -vr has no width");
  }
  if (camera.fieldOfView && (camera.window[0] || camera.window[1])) {
    printWarning("-fv sets the window, so -ur and -vr are ignored");
  }
}

}  // namespace gput::cmds
