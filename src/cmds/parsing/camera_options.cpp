#include "cmds/parsing/camera_options.h"

#include <cmath>

#include "base/error.h"

namespace gput::cmds {
namespace {

constexpr int64_t kLargestSide = 16384;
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

std::vector<Option> cameraOptions(ops::CameraRequest& camera) {
  return {{"-s,--size", "W H", "Picture size, up to 16384 a side. Default: 512 512.",
           [&](const Words& words) {
             camera.size = {parseInteger(words[0], 1, kLargestSide),
                            parseInteger(words[1], 1, kLargestSide)};
           }},
          {"--view", "VIEW",
           "The side to look from: anterior (or coronal), posterior, left (or sagittal), right, "
           "superior or inferior (or axial). Follows the file's space, or LPS if it has none. "
           "Default: anterior.",
           store(camera.view, parseView), kViewNames},
          {"--azimuth", "DEG", "Move the eye to the right, round the up axis.",
           store(camera.azimuth, parseFinite)},
          {"--elevation", "DEG", "Move the eye upward.", store(camera.elevation, parseFinite)},
          {"-fr", "X Y Z", "The eye, in place of --view.", storeFinite(camera.from)},
          {"-at", "X Y Z", "The point to look at. Default: the volume's centre.",
           storeFinite(camera.at)},
          {"-up", "X Y Z", "The direction that is up. Default: superior.", storeFinite(camera.up)},
          {"-fv", "DEG", "Perspective, with this vertical angle. Default: orthographic.",
           store(camera.fieldOfView, parseFieldOfView)},
          {"-ur", "A B", "Left and right edges, on the plane through -at.",
           storeFinite(camera.window[0])},
          {"-vr", "A B", "Top and bottom edges, likewise.", storeFinite(camera.window[1])},
          {"-dn", "D", "Near plane, relative to -at.", store(camera.near, parseFinite)},
          {"-df", "D", "Far plane, relative to -at.", store(camera.far, parseFinite)},
          {"-step", "D", "Distance between samples. Default: half the smallest voxel.",
           store(camera.step, parsePositive)},
          {"--turntable", "N",
           "N views round the up axis, with one framing. They make one array, or one file each "
           "with {frame} in -o.",
           storeInteger(camera.turntable, 1, kMostFrames)}};
}

void checkCamera(const ops::CameraRequest& camera) {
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
