#include "figure/colour/colouring.h"

#include "array/keys/picture_keys.h"
#include "base/error.h"
#include "figure/compose/blending.h"
#include "ops/levels.h"
#include "ops/pointwise/appearance.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"

namespace gput::figure {
namespace {

constexpr int kLevels = 256;

std::optional<ops::RangeEnd> endOf(std::string_view option, const std::vector<ops::RangeEnd>& ends,
                                   size_t channel, size_t channels) {
  if (ends.empty()) return std::nullopt;
  if (ends.size() != 1 && ends.size() != channels) {
    throw Error("{} has {} values, for {} channel{}", option, ends.size(), channels,
                channels == 1 ? "" : "s");
  }
  return ends[channel % ends.size()];
}

// A photograph keeps its hues.
void shareRange(std::vector<Ramp>& ramps) {
  ops::ValueRange all = ramps[0].range;
  for (const Ramp& ramp : ramps) {
    all = {std::min(all.low, ramp.range.low), std::max(all.high, ramp.range.high)};
  }
  for (Ramp& ramp : ramps) ramp.range = all;
}

Array applyRamp(Graph& graph, Array channel, const Ramp& ramp, const Colour& ofNan = kBlack) {
  using ops::Expression;
  auto [low, high] = ramp.range;
  const bool falls = low > high;
  if (falls) std::swap(low, high);
  std::vector<Colour> colours(kLevels + 1, ofNan);
  for (int level = 0; level < kLevels; ++level) {
    colours[falls ? kLevels - 1 - level : level] = ramp.map.at(level / (kLevels - 1.0));
  }
  const Expression value(channel);
  const Expression level(value, ops::makeLevels(low, high, kLevels));
  const Expression entry(OP_CHOOSE, {{OP_EQUAL, {value, value}}, level, double{kLevels}});
  return lookUpColours(
      graph, ops::addPointwise(graph, {channel, entry, {SampleType::UShort, ops::Overflow::Never}}),
      colours);
}

// Empty where the file's colours would not tell the channels apart, as when all are white.
std::vector<std::optional<Colour>> statedColours(const Scene& scene) {
  std::vector<std::optional<Colour>> colours;
  for (const Channel& channel : scene.channelStyles()) {
    std::optional<TableColour> colour = channel.colour();
    if (const ColourTable lut = channel.lut(); !colour && !lut.empty() && lut[0] == TableColour{}) {
      colour = lut.back();
    }
    const bool isVisible = colour && colour->shares() != kBlack;
    colours.push_back(isVisible ? std::optional(colour->shares()) : std::nullopt);
  }
  const bool areAlike =
      colours.size() > 1 && std::ranges::count(colours, colours[0]) == std::ssize(colours);
  const auto hasOneLut = [&](const Channel& each) {
    return each.lut() == scene.channelStyles()[0].lut();
  };
  if (areAlike && std::ranges::all_of(scene.channelStyles(), hasOneLut)) colours.clear();
  return colours;
}

// Channels add up, so among several a LUT must begin with black.
std::optional<ColourMap> statedMap(const Scene& scene, size_t channel) {
  if (statedColours(scene).empty()) return std::nullopt;
  const ColourTable lut = scene.channelStyles()[channel].lut();
  if (lut.size() < 2 || tintOf(lut) || (scene.channelCount() > 1 && lut[0] != TableColour{})) {
    return std::nullopt;
  }
  std::vector<Colour> colours;
  for (const TableColour& colour : lut) colours.push_back(colour.shares());
  return evenMap(colours);
}

}  // namespace

Array asShown(Graph& graph, Array input, const ColourParams& params) {
  const Header& header = input->header();
  if (isMaskOrLabels(header) || params.hints.channelAxis) return input;
  if (isGreyWithAlpha(header) && params.channels.size() != 2) {
    Box grey = Box::whole(header);
    grey[0] = {0, 1};
    return ops::slice(graph, input, grey, {0});
  }
  // A figure's background is black, on which premultiplied colours are right as they are.
  if (params.channels.empty() && colourModelOf(header) != kPremultipliedModel) {
    input = ops::convertToRgb(graph, input);
  }
  return params.isDefault() ? ops::applyPalette(graph, input) : input;
}

std::vector<Colour> channelColours(const Scene& scene, const std::vector<Colour>& wanted) {
  const int64_t count = scene.channelCount();
  if (std::ssize(wanted) == count) return wanted;
  if (!wanted.empty()) {
    throw Error("--channels has {} colours, for {} channel{}; --channel-axis says where they are",
                wanted.size(), count, count == 1 ? "" : "s");
  }
  // Fiji's order.
  std::vector<Colour> usual{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, kWhite,
                            {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
  if (count == 1) usual = {kWhite};
  if (count == 2) usual = {{0, 1, 0}, {1, 0, 1}};
  std::vector<std::optional<Colour>> stated = statedColours(scene);
  stated.resize(count);
  std::erase_if(usual,
                [&](const Colour& colour) { return std::ranges::count(stated, colour) > 0; });
  std::vector<Colour> colours;
  auto next = usual.begin();
  for (const std::optional<Colour>& colour : stated) {
    if (!colour && next == usual.end()) {
      throw Error(
          "it has {} channels; give a colour for each with --channels, or take one with `slice`",
          count);
    }
    colours.push_back(colour ? *colour : *next++);
  }
  return colours;
}

std::vector<Ramp> chooseRamps(Graph& graph, const Scene& scene, std::span<const Array> channels,
                              const ColourParams& params) {
  if (params.map && channels.size() > 1) {
    throw Error(
        "--map is for one channel, and this has {}; give --channels, or take one with `slice`",
        channels.size());
  }
  const bool keepsHues = scene.isRgb() && params.lows.empty() && params.highs.empty();
  std::vector<Ramp> ramps;
  for (const Colour& colour : channelColours(scene, params.channels)) {
    const size_t number = ramps.size();
    const Window window{endOf("-min", params.lows, number, channels.size()),
                        endOf("-max", params.highs, number, channels.size())};
    Ramp& ramp = ramps.emplace_back(Ramp{{0, 255}, params.map.value_or(evenMap({kBlack, colour}))});
    if (!params.map && params.channels.empty())
      ramp.map = statedMap(scene, number).value_or(ramp.map);
    if (scene.channelStyles().size() > 1) ramp.name = scene.channelStyles()[number].name();
    if (keepsHues && scene.array()->header().type == SampleType::UChar) continue;
    ramp.range = findWindow(graph, channels[number], window, ramp.map.diverges);
  }
  if (params.expectsHounsfield && Distribution(graph, channels[0]).water() > 0) {
    graph.note(
        "this looks like a CT with water at 1024, and the window is for water at 0; begin with "
        "`calc 'x - 1024' then`");
  }
  if (keepsHues) shareRange(ramps);
  return ramps;
}

Array applyRamps(Graph& graph, std::span<const Array> channels, const std::vector<Ramp>& ramps,
                 const Colour& background) {
  if (channels.size() == 1) return applyRamp(graph, channels[0], ramps[0], background);
  std::vector<Array> pictures;
  for (const Array& channel : channels) {
    pictures.push_back(applyRamp(graph, channel, ramps[pictures.size()]));
  }
  const Array sum = addLight(graph, pictures);
  if (background == kBlack) return sum;
  using ops::Expression;
  Array isMissing = nullptr;
  for (const Array& channel : channels) {
    const Expression isNan(OP_UNEQUAL, {Expression(channel), Expression(channel)});
    const Expression allAre =
        isMissing ? Expression(OP_BOTH, {Expression(isMissing), isNan}) : isNan;
    isMissing =
        ops::addPointwise(graph, {channel, allAre, {SampleType::UChar, ops::Overflow::Never}});
  }
  return addLight(graph, std::array{sum, lookUpColours(graph, isMissing, {kBlack, background})});
}

std::vector<Canvas> drawBars(const std::vector<Ramp>& ramps, KeyStyle style) {
  std::vector<Canvas> bars;
  for (const Ramp& ramp : ramps) {
    style.title = ramp.name;
    bars.push_back(drawColourBar(ramp.map, ramp.range, style));
  }
  return bars;
}

Array colourDepths(Graph& graph, Array volume, ops::ProjectorParams params, const Window& window) {
  using ops::Expression;
  ops::volumeAxes(volume->header(), params.rays.hints, "mip");
  const Scene whole(graph, volume, std::exchange(params.rays.hints, kNoChannels));
  if (whole.channelCount() > 1) {
    throw Error("--depth is for one channel, and this has {}; take one with `slice`",
                whole.channelCount());
  }
  const Scene scene(graph, graph.persist(ops::projectRays(graph, whole.array(), params)), {}, 2);
  const Array values = scene.channel(graph, 0);
  const Ramp brightness{findWindow(graph, values, window, false), evenMap({kBlack, kWhite})};
  // Pure blue would be too dark to show any brightness.
  const Ramp hue{
      {0, 1},
      evenMap({{1, 0.15, 0.15}, {1, 0.9, 0.1}, {0.15, 1, 0.25}, {0.1, 0.85, 1}, {0.45, 0.35, 1}})};
  const Array bright = applyRamp(graph, values, brightness);
  const Array tinted = applyRamp(graph, scene.channel(graph, 1), hue);
  const Expression product(OP_MULTIPLY, {Expression(bright), Expression(tinted)});
  const Array picture =
      ops::addPointwise(graph, {bright,
                                {OP_ADD, {{OP_MULTIPLY, {product, 1.0 / 255}}, 0.5}},
                                {SampleType::UChar, ops::Overflow::Never}});
  return asFigure(graph, picture);
}

}  // namespace gput::figure
