#include <cfloat>

#include "array/values/value_kind.h"
#include "cmds/parsing/camera_options.h"
#include "cmds/parsing/overlay_options.h"
#include "cmds/parsing/page_options.h"
#include "cmds/parsing/spatial_options.h"
#include "figure/compose/rendering.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

template <class Height, class Parser>
Setter storeControlPoints(ops::ControlPoints<Height>& points, std::string_view example,
                          Parser parse) {
  return [&points, example, parse](const Words& words) {
    if (words.size() > MOST_CONTROL_POINTS)
      throw UsageError("it takes up to {} points", int{MOST_CONTROL_POINTS});
    points.clear();
    for (const std::string& word : words) {
      const Words parts = split(word, ':');
      if (parts.size() != 2) throw UsageError("\"{}\" is not a point such as {}", word, example);
      const double value = parseFinite(parts[0]);
      if (std::abs(value) > FLT_MAX / 4) throw UsageError("{} is too large", parts[0]);
      if (!points.empty() && static_cast<float>(value) <= static_cast<float>(points.back().first)) {
        throw UsageError("the values must rise, and {} follows {:g}", parts[0],
                         points.back().first);
      }
      points.emplace_back(value, parse(parts[1]));
    }
  };
}

class Render : public ArrayCommand {
  void describe(Usage& usage) override {
    usage.summary = "Render a shaded 3-D picture of a volume";
    usage.keywords = "3d volume surface isosurface raycast";
    usage.text = {
        "Volume rendering with shading, in 8-bit RGB, with the camera of `mip`. By default a CT "
        "shows its bones and contrast, and any other volume shows what stands out from its "
        "background. Each channel is rendered separately, and the results are added. A thin stack "
        "with no orientation, as from a microscope, is viewed along z.",
        "Opacity is per unit of length, so -step changes only the quality. NaN and infinity are "
        "transparent."};
    usage.add(batchOperand());
    usage.add(choiceOption<figure::Preset>(
        "--preset", "PRESET",
        "A ready-made transfer function: bone, skin, vessels or lung for a CT, or auto, which "
        "chooses from the histogram. Default: auto; a label map is drawn as with --labels.",
        preset_, {"auto", "bone", "skin", "vessels", "lung"}));
    usage.add("--opacity", "V:A...",
              "Opacity A (0 to 1) per world unit at value V. Linear between points, constant "
              "outside them.",
              storeControlPoints(params_.transfer.opacity, "300:0.5", parseOpacity));
    usage.add("--colors", "V:COLOR...",
              "The colour at value V, named as for --channels. Linear between points, constant "
              "outside them.",
              storeControlPoints(params_.transfer.colours, "300:red", figure::parseColour));
    usage.add("--iso", "V", "Show the isosurface at value V; values of V or more are inside.",
              store(params_.transfer.surface, parseFinite));
    usage.add("--labels", "",
              "Show each label as a smooth surface in its colour. This is the default for a label "
              "map, which is recognised by its header or its values.",
              setTrue(holdsLabels_));
    usage.add(channelsOption(params_.channels));
    usage.add(overlays_.options(
        "Label maps, masks or maps of values to show as surfaces, within the scan drawn faintly. "
        "Each may be on another grid."));
    usage.add(page_.options(
        "512 512", {1, figure::kLongestSide + 1},
        "Draw a key on the right: to the overlays or labels, or else to the scan's colours."));
    usage.add(cameraOptions(params_.rays.camera));
    usage.add(samplerOption(params_.rays.sampler)).help =
        "The interpolation: nearest, linear or cubic (Catmull-Rom). Default: linear.";
    usage.add(channelAxisOption(params_.rays.hints));
    usage.example("The bones of a CT:", "gput render -i data/ct.nrrd -o bones.png");
    usage.example("Organs on white, from the side and above:",
                  "gput render -i data/organs.seg.nrrd --azimuth 30 --elevation 15 --background "
                  "white -o organs.png");
    usage.example("Organs within the body, with their names:",
                  "gput render data/ct.nrrd --overlay data/organs.seg.nrrd --bar -o inside.png");
    usage.example("Colours of your own, as a film:",
                  "gput render -i data/txs.nrrd --opacity 250:0 600:0.9 --colors 250:red "
                  "900:yellow --turntable 12 -s 256 256 --fps 6 -o turn.gif");
  }

  void check() override {
    params_.transfer.preset = preset_.value_or(figure::Preset::Auto);
    overlays_.check(files);
    holdsLabels_ |= overlays_.namesInput();
    makesViews = params_.rays.camera.turntable.has_value();
    if (holdsLabels_) files.arrays[0].kind = FileKind::Labels;
    checkCamera(params_.rays.camera);
    if (params_.transfer.surface && !params_.transfer.opacity.empty()) {
      throw UsageError("--iso is solid, so it cannot go with --opacity");
    }
    if (holdsLabels_ && setsTransferFunction()) {
      throw UsageError(
          "labels have their own look, so --labels, --names, --show and --hide take no preset, "
          "opacity, colours or --iso");
    }
    if (holdsLabels_ && files.find("--overlay")) {
      throw UsageError("--overlay is drawn within a scan, so it cannot go with --labels");
    }
  }

  Array build(Graph& graph, JobIo& job) override {
    figure::FramePicker frames = page_.picker(job);
    Array input = frames.pick(graph, job.input, params_.rays.hints, params_.channels.size());
    if (overlays_.namesInput()) input = overlays_.labels().apply(graph, job, input);
    const figure::OverlayParams overlays = overlays_.overlays(graph, job, frames);
    const bool mayHoldLabels = !preset_ && !setsTransferFunction() && overlays.inputs.empty();
    if (mayHoldLabels && !holdsLabels_ && !params_.rays.sampler) {
      input = ops::recogniseLabels(graph, input, "--preset auto");
    }
    const bool drawsLabels = holdsLabels_ || (mayHoldLabels && isLabelMap(input->header()));
    return page_.drawn(graph, job, frames, [&](const figure::PageStyle& style) {
      return figure::render(graph, input, drawsLabels, overlays, params_, style);
    });
  }

  [[nodiscard]] bool setsTransferFunction() const {
    return !params_.transfer.isDefault() || !params_.channels.empty();
  }

  OverlayOptions overlays_;
  PageOptions page_;
  figure::RenderParams params_;
  std::optional<figure::Preset> preset_;
  bool holdsLabels_ = false;
};

const Verb kRenderVerb("render", Group::Figures, create<Render>, kEveryday);

}  // namespace
}  // namespace gput::cmds
