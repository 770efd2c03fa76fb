#include <cmath>

#include "cmds/parsing/options.h"
#include "cmds/parsing/spatial_options.h"
#include "core/error.h"
#include "ops/render/ray_caster.h"

namespace gput::cmds {
namespace {

constexpr int64_t kLargestSide = 16384;
constexpr int64_t kMostFrames = 100000;

class Mip : public Command {
 public:
  Usage usage() override {
    ops::CameraRequest& camera = request_.camera;
    return {
        "mip",
        "Render a maximum intensity projection of a volume",
        {"Casts a ray through the volume for each pixel, in world space: by the space directions, "
         "else the spacings. With no options the picture is upright, undistorted and tightly "
         "framed. It is float, with row 0 at the top; non-finite samples are skipped.",
         "Each channel is rendered alone. Channels come first in the result, and a series stays "
         "last. With {frame} in -o, each volume of a list gets its own picture."},
        {{"-s,--size", "W H", "Picture size, up to 16384 a side. Default: 512 512.",
          [&](const Words& words) {
            camera.size = {parseInteger(words[0], 1, kLargestSide),
                           parseInteger(words[1], 1, kLargestSide)};
          }},
         choiceOption(
             "--view", "VIEW",
             "The side to look from: anterior, posterior, left, right, superior or "
             "inferior. Follows the file's space, or LPS if it has none. Default: anterior.",
             camera.view, {"anterior", "posterior", "left", "right", "superior", "inferior"}),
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
         samplerOption(request_.sampler),
         choiceOption("-m,--measure", "MEASURE", "max, min, mean or sum. Default: max.",
                      request_.measure, {"max", "min", "mean", "sum"}),
         {"--background", "V",
          "For rays that miss. Default: the channel's least finite value, or a sum's if that is "
          "less.",
          store(request_.background, parseNumber)},
         {"--turntable", "N",
          "N views round the up axis, with one framing. They make one array, or one file each "
          "with {frame} in -o.",
          storeInteger(camera.turntable, 1, kMostFrames)},
         channelAxisOption(request_.roles)},
        {{"A picture from the front:", "gput mip -i data/txs.nrrd -s 640 640 -o mip.png"},
         {"A slab 20 mm thick, from above:",
          "gput mip -i data/txs.nrrd --view superior -dn -10 -df 10 -o slab.png"},
         {"Twelve views that share one grey window:",
          "gput mip -i data/txs.nrrd --turntable 12 -o 'turn/{frame}.png'"}}};
  }

  void check() override {
    const ops::CameraRequest& camera = request_.camera;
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

  Outcome build(Graph& graph, Arrays inputs) override {
    return ops::castRays(graph, inputs[0], request_);
  }

 private:
  // mrender's `-fv nan` asks for no angle.
  static std::optional<double> parseFieldOfView(const std::string& word) {
    const double degrees = parseNumber(word);
    if (std::isnan(degrees)) return std::nullopt;
    if (degrees <= 0 || degrees >= 180) throw UsageError("{} is not between 0 and 180", word);
    return degrees;
  }

  ops::RayRequest request_;
};

}  // namespace

std::unique_ptr<Command> makeMip() { return std::make_unique<Mip>(); }

}  // namespace gput::cmds
