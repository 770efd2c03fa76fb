#include <cfloat>

#include "array/values/value_kind.h"
#include "base/error.h"
#include "cmds/parsing/camera_options.h"
#include "cmds/parsing/colour_options.h"
#include "cmds/parsing/spatial_options.h"
#include "figure/compose/rendering.h"
#include "ops/segment/recognition.h"

namespace gput::cmds {
namespace {

template <class Height, class Parser>
Setter storeKnots(ops::ControlPoints<Height>& knots, std::string_view example, Parser parse) {
  return [&knots, example, parse](const Words& words) {
    if (words.size() > MOST_KNOTS) throw UsageError("it takes up to {} points", int{MOST_KNOTS});
    knots.clear();
    for (const std::string& word : words) {
      const Words parts = split(word, ':');
      if (parts.size() != 2) throw UsageError("\"{}\" is not a point such as {}", word, example);
      const double value = parseFinite(parts[0]);
      if (std::abs(value) > FLT_MAX / 4) throw UsageError("{} is too large", parts[0]);
      if (!knots.empty() && static_cast<float>(value) <= static_cast<float>(knots.back().first)) {
        throw UsageError("the values must rise, and {} follows {:g}", parts[0], knots.back().first);
      }
      knots.emplace_back(value, parse(parts[1]));
    }
  };
}

double parseOpacity(const std::string& word) {
  const double opacity = parseFinite(word);
  if (opacity < 0 || opacity > 1) throw UsageError("an opacity is from 0 to 1, not {}", word);
  return opacity;
}

class Render : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "render",
        "Render a shaded picture of a volume",
        {"Casts the rays of `mip`, and gives 8-bit RGB. With no options a CT shows its bones and "
         "contrast, and any other volume what stands out of its background. Each channel is "
         "rendered alone, and they add up. A flat stack with no orientation is seen along its last "
         "axis.",
         "Opacity belongs to a length, so -step changes only the quality. Non-finite samples are "
         "clear."},
        {choiceOption("--preset", "PRESET",
                      "bone, skin, vessels or lung, for a CT; or auto, which chooses from the "
                      "histogram. Default: auto, unless it is a label map.",
                      request_.preset, {"auto", "bone", "skin", "vessels", "lung"}),
         {"--opacity", "V:A...",
          "At value V, one world unit stops the share A of the light. Straight lines join the "
          "points, and the ends go on level.",
          storeKnots(request_.opacity, "300:0.5", parseOpacity)},
         {"--colors", "V:COLOR...", "Likewise for colours, named as for --channels.",
          storeKnots(request_.colours, "300:red", figure::parseColour)},
         {"--iso", "V", "Show the surface of the values from V up.",
          store(request_.surface, parseFinite)},
         {"--labels", "",
          "Show each label as a smooth surface in its colour. The default for a label map, whether "
          "its header says so or its samples show it.",
          raise(holdsLabels_)},
         channelsOption(request_.channels),
         {"--background", "COLOR", "Default: black.",
          store(request_.background, figure::parseColour)}},
        {{"The bones of a CT:", "gput render -i data/ct.nrrd -o bones.png"},
         {"Organs on white, from the side and above:",
          "gput render -i data/organs.seg.nrrd --azimuth 30 --elevation 15 --background white -o "
          "organs.png"},
         {"Colours of your own, as a film:",
          "gput render -i data/txs.nrrd --opacity 250:0 600:0.9 --colors 250:red 900:yellow "
          "--turntable 12 -s 256 256 --fps 6 -o turn.gif"}}};
    Option& preset = usage.options[0];
    preset.set = [this, set = preset.set](const Words& words) {
      set(words);
      namesPreset_ = true;
    };
    std::ranges::move(cameraOptions(request_.rays.camera), std::back_inserter(usage.options));
    usage.options.push_back(samplerOption(request_.rays.sampler));
    usage.options.back().help =
        "nearest (or cheap), tent (trilinear) or cubic (Catmull-Rom). Default: tent.";
    usage.options.push_back(channelAxisOption(request_.rays.hints));
    return usage;
  }

  void check() override {
    checkCamera(request_.rays.camera);
    if (request_.surface && !request_.opacity.empty()) {
      throw UsageError("--iso is solid, so it cannot go with --opacity");
    }
    if (holdsLabels_ && describesLook()) {
      throw UsageError("--labels has its own look, and takes no preset, opacity, colours or --iso");
    }
  }

  [[nodiscard]] PaletteUse paletteUse(size_t) const override {
    return holdsLabels_ ? PaletteUse::Labels : PaletteUse::Colours;
  }

  Outcome build(Graph& graph, Arrays inputs) override {
    const bool mayHoldLabels = !namesPreset_ && !describesLook();
    Array input = inputs[0];
    if (mayHoldLabels && !holdsLabels_ && !request_.rays.sampler) {
      input = ops::recogniseLabels(graph, input, "--preset auto");
    }
    return holdsLabels_ || (mayHoldLabels && isLabelMap(input->header()))
               ? figure::renderLabels(graph, input, request_)
               : figure::renderValues(graph, input, request_);
  }

 private:
  [[nodiscard]] bool describesLook() const {
    return request_.preset != figure::Preset::Auto || request_.surface ||
           !request_.opacity.empty() || !request_.colours.empty() || !request_.channels.empty();
  }

  figure::RenderParams request_;
  bool namesPreset_ = false;
  bool holdsLabels_ = false;
};

}  // namespace

std::unique_ptr<Command> makeRender() { return std::make_unique<Render>(); }

}  // namespace gput::cmds
