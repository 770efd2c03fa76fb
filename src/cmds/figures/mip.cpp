#include "cmds/parsing/camera_options.h"
#include "cmds/parsing/page_options.h"
#include "cmds/parsing/range_options.h"
#include "cmds/parsing/spatial_options.h"
#include "figure/colour/colouring.h"
#include "ops/render/projector.h"

namespace gput::cmds {
namespace {

class Mip : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Render a maximum intensity projection of a volume";
    usage.keywords = "projection minip xray";
    usage.text = {
        "Casts a ray through the volume for each pixel, and keeps the greatest value on it. It "
        "works in world space, so anisotropic and oblique volumes are not distorted. By default "
        "the picture is upright and tightly framed. The result is float, with row 0 at the top. "
        "NaN and infinity are skipped.",
        "Each channel is projected separately. Channels are the result's first axis, and a series "
        "its last. With {frame} in -o, each volume of a series gets its own picture."};
    usage.add(batchOperand());
    usage.add(sizeOption(
        "The picture's size in pixels, up to 16384 a side. One number gives a square. Default: "
        "512.",
        {1, figure::kLongestSide + 1}, [this](std::optional<int64_t> width, int64_t height) {
          params_.rays.camera.size = {width.value_or(height), height};
        }));
    usage.add(cameraOptions(params_.rays.camera));
    usage.add(samplerOption(params_.rays.sampler));
    usage.add(
        choiceOption("-m,--measure", "MEASURE",
                     "What to keep of the values on a ray: max, min, mean or sum. Default: max.",
                     params_.measure, {"max", "min", "mean", "sum"}));
    usage.add("--background", "V",
              "The value for rays that miss the volume. Default: the channel's minimum, or the "
              "lowest sum if that is less.",
              store(params_.background, parseNumber));
    usage.add(
        "--depth", "",
        "Colour by depth, in 8-bit RGB. The maximum sets the brightness, and its depth the hue: "
        "red at the front, through green, to violet at the back. -dn and -df narrow that span.",
        setTrue(params_.findsDepth));
    usage.add(windowOption(
        window_, "With --depth, the values from black to bright. Default: as in `color`."));
    usage.add(frameOption(frame_));
    usage.add(channelAxisOption(params_.rays.hints));
    usage.example("A picture from the front:", "gput mip -i data/txs.nrrd -s 640 640 -o mip.png");
    usage.example("A slab 20 mm thick, from above:",
                  "gput mip -i data/txs.nrrd --view superior -dn -10 -df 10 -o slab.png");
    usage.example("Depth as hue:", "gput mip -i data/txs.nrrd --depth -o depth.png");
    usage.example("Twelve views that share one grey window:",
                  "gput mip -i data/txs.nrrd --turntable 12 -o 'turn/{frame}.png'");
  }

  void check() override {
    checkCamera(params_.rays.camera);
    makesViews = params_.rays.camera.turntable.has_value();
    if (params_.findsDepth && params_.measure != ops::Measure::Max) {
      throw UsageError("--depth is that of the maximum, so it takes no other -m");
    }
    if (window_ && !params_.findsDepth) {
      throw UsageError("--window is for --depth; otherwise add `then color --window`");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    // A projection has no room for a caption, so a sheet is left to pick the frame and to say so.
    figure::FramePicker frames(frame_, job.destination == Destination::StillPicture);
    const Array input = frames.pick(graph, job.input, params_.rays.hints);
    if (!frames.caption().empty()) graph.note("this shows " + frames.caption());
    if (!params_.findsDepth) return ops::projectRays(graph, input, params_);
    figure::Window window;
    if (window_) window = {{{window_->low, false}}, {{window_->high, false}}};
    graph.retainOnly({});
    return figure::colourDepths(graph, input, params_, window);
  }

  ops::ProjectorParams params_;
  std::optional<ops::ValueRange> window_;
  std::optional<int64_t> frame_;
};

const Verb kMipVerb("mip", Group::Figures, create<Mip>, kEveryday);

}  // namespace
}  // namespace gput::cmds
