#include "base/error.h"
#include "cmds/parsing/camera_options.h"
#include "cmds/parsing/range_options.h"
#include "cmds/parsing/spatial_options.h"
#include "figure/colour/colouring.h"
#include "ops/render/projector.h"

namespace gput::cmds {
namespace {

class Mip : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "mip",
        "Render a maximum intensity projection of a volume",
        {"Casts a ray through the volume for each pixel, in world space: by the space directions, "
         "else the spacings. With no options the picture is upright, undistorted and tightly "
         "framed. It is float, with row 0 at the top; non-finite samples are skipped.",
         "Each channel is rendered alone. Channels come first in the result, and a series stays "
         "last. With {frame} in -o, each volume of a list gets its own picture."},
        cameraOptions(request_.rays.camera),
        {{"A picture from the front:", "gput mip -i data/txs.nrrd -s 640 640 -o mip.png"},
         {"A slab 20 mm thick, from above:",
          "gput mip -i data/txs.nrrd --view superior -dn -10 -df 10 -o slab.png"},
         {"Depth as hue:", "gput mip -i data/txs.nrrd --depth -o depth.png"},
         {"Twelve views that share one grey window:",
          "gput mip -i data/txs.nrrd --turntable 12 -o 'turn/{frame}.png'"}}};
    usage.options.insert(
        usage.options.end(),
        {samplerOption(request_.rays.sampler),
         choiceOption("-m,--measure", "MEASURE", "max, min, mean or sum. Default: max.",
                      request_.measure, {"max", "min", "mean", "sum"}),
         {"--background", "V",
          "For rays that miss. Default: the channel's least finite value, or a sum's if that is "
          "less.",
          store(request_.background, parseNumber)},
         {"--depth", "",
          "Give 8-bit RGB. The maximum is the brightness, and its depth the hue: from red at the "
          "front, through green, to violet at the back. -dn and -df narrow that span.",
          raise(request_.findsDepth)},
         windowOption(window_,
                      "With --depth, the values from black to bright. Default: as in `color`."),
         channelAxisOption(request_.rays.hints)});
    return usage;
  }

  void check() override {
    checkCamera(request_.rays.camera);
    if (request_.findsDepth && request_.measure != ops::Measure::Max) {
      throw UsageError("--depth is that of the maximum, so it takes no other -m");
    }
    if (window_ && !request_.findsDepth) {
      throw UsageError("--window is for --depth; otherwise add `then color --window`");
    }
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    if (!request_.findsDepth) return ops::projectRays(graph, inputs[0], request_);
    figure::Window window;
    if (window_) window = {{{window_->low, false}}, {{window_->high, false}}};
    return figure::colourDepths(graph, inputs[0], request_, window);
  }

 private:
  ops::ProjectorParams request_;
  std::optional<ops::ValueRange> window_;
};

}  // namespace

std::unique_ptr<Command> makeMip() { return std::make_unique<Mip>(); }

}  // namespace gput::cmds
