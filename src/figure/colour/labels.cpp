#include "figure/colour/labels.h"

#include <fmt/core.h>

#include "array/keys/channels.h"
#include "array/keys/dicom_keys.h"
#include "array/keys/picture_keys.h"
#include "base/error.h"
#include "figure/compose/blending.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rank/rank_filter.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/regions.h"

namespace gput::figure {
namespace {

using ops::Expression;

// Stated in docs/pictures.md.
constexpr int64_t kDistinctColours = 255;
constexpr int64_t kHighestStyledLabel = 65535;
constexpr int64_t kMostLayers = 256;

// Each turns the hue by the golden angle, so that near numbers are far apart.
Colour distinctColour(int64_t number) {
  const double hue = 6 * std::fmod(0.381966 * static_cast<double>(number), 1);
  const double saturation = std::array{0.8, 0.65, 0.75, 0.45}[number % 4];
  const double brightness = std::array{1.0, 0.85, 1.0, 0.95, 0.8, 1.0, 0.7}[number % 7];
  Colour colour;
  for (size_t c = 0; c < 3; ++c) {
    const double away = std::abs(std::remainder(hue - 2 * static_cast<double>(c), 6));
    colour[c] = brightness * (1 - saturation * std::clamp(away - 1, 0.0, 1.0));
  }
  return colour;
}

// Some programs colour a hundred labels by going round and round a dozen colours, so that a legend
// could not tell them apart. Only the first round then keeps them, and the rest get duller
// colours of their own.
void recolourRepeats(BySegment<SegmentStyle>& styles) {
  constexpr size_t kShortestRound = 6;
  std::vector<std::optional<Colour>*> colours;
  for (auto& [place, style] : styles) {
    if (style.colour) colours.push_back(&style.colour);
  }
  size_t round = 1;
  while (round < colours.size() && *colours[round] != *colours[0]) ++round;
  if (round < kShortestRound || colours.size() < 3 * round) return;
  for (size_t i = round; i < colours.size(); ++i) {
    if (*colours[i] != *colours[i - round]) return;
  }
  for (size_t i = round; i < colours.size(); ++i)
    *colours[i] = 0.8 * distinctColour(static_cast<int64_t>(i));
}

// A palette colours the labels that have no segment. Black would not show.
BySegment<SegmentStyle> stylesOfLabels(const Header& header) {
  BySegment<SegmentStyle> styles = segmentStyles(header);
  // A fractional segmentation has a channel for each segment.
  const bool isFractional = styles.empty() && isDicomSegmentation(header);
  for (int64_t layer = 0;
       const Channel& channel : isFractional ? channelsOf(header) : std::vector<Channel>()) {
    SegmentStyle& style = styles[{layer++, 1}];
    if (!channel.name().empty()) style.name = channel.name();
    if (const std::optional<TableColour> colour = channel.colour()) style.colour = colour->shares();
  }
  recolourRepeats(styles);
  const ColourTable palette = paletteOf(header);
  for (size_t label = 1; label < palette.size(); ++label) {
    if (palette[label].shares() == kBlack) continue;
    styles.try_emplace({0, label}, SegmentStyle{.colour = palette[label].shares()});
  }
  return styles;
}

Array asWhole(Graph& graph, Array model, Expression value) {
  return ops::addPointwise(graph,
                           {model, std::move(value), {SampleType::Int, ops::Overflow::Never}});
}

bool hasManyBits(SampleType type) { return sizeOf(type) == 8 && !isFloating(type); }

// Expressions work in doubles, which would merge the huge labels of connectomics. Their low bits
// tell them apart.
Array withFewerBits(Graph& graph, Array layer) {
  if (!hasManyBits(layer->header().type)) return layer;
  return ops::addPointwise(
      graph, {layer, Expression(layer), {SampleType::Int, ops::Overflow::Wraps, "", true}});
}

}  // namespace

Array roundedLabels(Graph& graph, Array input) {
  const SampleType type = input->header().type;
  if (!isFloating(type)) return input;
  ops::Pointwise whole(input, {OP_IF_EXISTS, {{OP_ROUND_HALVES_UP, {Expression(input)}}, 0.0}},
                       {type});
  whole.derivation.values = Derivation::Values::Kept;
  return ops::addPointwise(graph, std::move(whole));
}

size_t layerCount(const Header& header) {
  const BySegment<SegmentStyle> styles = segmentStyles(header);
  return styles.empty() ? 0 : styles.rbegin()->first.first + 1;
}

Array rimOf(Graph& graph, Array plane, int64_t rim) {
  const Header& header = plane->header();
  std::vector<int64_t> widths(header.axes.size(), 1);
  widths[0] = widths[1] = 2 * rim + 1;
  const auto nearby = [&](ops::Rank rank) {
    return Expression(ops::rankFilter(graph, plane, rank, widths, {}, header.type));
  };
  const Expression differs(OP_UNEQUAL, {nearby(ops::Rank::Min), nearby(ops::Rank::Max)});
  return ops::addPointwise(graph, {plane,
                                   {OP_CHOOSE, {differs, Expression(plane), 0.0}},
                                   {header.type, ops::Overflow::Clamps}});
}

Labels::Labels(Graph& graph, Array input, const AxisHints& hints, int64_t shift)
    : styles_(stylesOfLabels(input->header())),
      scene_(graph, roundedLabels(graph, input), hints, layerCount(input->header())),
      shift_(shift) {
  if (scene_.isRgb()) throw Error("a label map holds numbers, and this one holds colours");
  if (scene_.channelCount() > kMostLayers) {
    throw Error("a label map may have {} layers, not {}", kMostLayers, scene_.channelCount());
  }
  for (const auto& [place, style] : styles_) {
    if (place.second > 0 && place.second <= kHighestStyledLabel) {
      highestStyled_ = std::max(highestStyled_, static_cast<int64_t>(place.second));
    }
  }
}

Array Labels::paint(Graph& graph, std::span<const Array> layers, const Colour& background) const {
  std::vector<Colour> colours = table();
  colours[0] = background;
  return lookUpColours(graph, entriesOf(graph, layers), colours);
}

Array Labels::paintWithAlpha(Graph& graph, std::span<const Array> layers) const {
  std::vector<Tint> tints;
  for (const Colour& colour : table()) tints.push_back({colour, tints.empty() ? 0.0 : 1.0});
  return lookUpTints(graph, entriesOf(graph, layers), tints);
}

Array Labels::overlay(Graph& graph, Array picture, std::span<const Array> layers, int64_t rim,
                      double tint) const {
  std::vector<Array> rims;
  for (const Array& layer : layers) rims.push_back(rimOf(graph, withFewerBits(graph, layer), rim));
  const Expression onRim(entriesOf(graph, rims));
  const Array inside = entriesOf(graph, layers);

  // The rims' entries follow the insides'.
  const std::vector<Colour> colours = table();
  std::vector<Tint> tints;
  for (const double opacity : {tint, 1.0}) {
    for (const Colour& colour : colours) tints.push_back({colour, opacity});
  }
  tints[0].opacity = 0;
  const Expression ofRim(OP_ADD, {onRim, static_cast<double>(colours.size())});
  const Array entries = asWhole(graph, inside, {OP_CHOOSE, {onRim, ofRim, Expression(inside)}});
  return tinted(graph, picture, entries, tints);
}

void Labels::find(Graph& graph, std::span<const Array> layers, Set& found) {
  for (int64_t layer = 0; layer < std::ssize(layers); ++layer) {
    const Header& header = layers[layer]->header();
    const int64_t width = header.axes[0].size;
    const Array rows = ops::withHeader(
        graph, layers[layer], makeHeader(header.type, {width, header.sampleCount() / width}));
    const ops::Regions regions(
        graph, {.array = rows, .hints = kNoChannels, .labels = rows, .measuresValues = false});
    for (int64_t i = 0; i < regions.size(); ++i) found.emplace(layer, regions[i].label);
  }
}

LegendEntry Labels::entryOf(Set::value_type place, const std::string& unnamed) const {
  const auto [layer, label] = place;
  const auto stated = styles_.find(place);
  const std::string name = stated != styles_.end() ? stated->second.name.value_or("") : "";
  const bool isWide = hasManyBits(scene_.array()->header().type);
  return {name.empty() ? unnamed : name,
          colourOf(layer, isWide ? std::remainder(label, 0x1p32L) : label)};
}

std::optional<Canvas> Labels::legend(const Set& labels, const KeyStyle& style) const {
  if (labels.empty()) return std::nullopt;
  const auto entryAt = [&](int64_t number) {
    const auto place = *std::next(labels.begin(), number);
    return entryOf(place, fmt::format("{:.0f}", place.second));
  };
  return drawLegend(std::ssize(labels), entryAt, style);
}

Colour Labels::colourOf(int64_t layer, long double label) const {
  if (const auto style = styles_.find({layer, label});
      style != styles_.end() && label > 0 && label <= highestStyled_) {
    if (const std::optional<Colour>& colour = style->second.colour) return *colour;
  }
  // Layers of masks all have the label 1.
  const auto number =
      static_cast<int64_t>(std::fmod(label - 1, kDistinctColours)) + kShiftOfLayer * layer + shift_;
  return distinctColour((number + kDistinctColours) % kDistinctColours);
}

std::vector<Colour> Labels::table() const {
  std::vector<Colour> colours{kBlack};
  for (int64_t layer = 0; layer < scene_.channelCount(); ++layer) {
    for (int64_t label = 1; label <= entriesInLayer(); ++label) {
      colours.push_back(colourOf(layer, label));
    }
  }
  return colours;
}

int64_t Labels::entriesInLayer() const { return highestStyled_ + kDistinctColours; }

Array Labels::entriesOf(Graph& graph, std::span<const Array> layers) const {
  const auto styled = static_cast<double>(highestStyled_);
  Array entries = nullptr;
  double start = 0;
  for (const Array& layer : layers) {
    const Expression label(withFewerBits(graph, layer));
    Expression entry = label;
    if (layer->header().type != SampleType::UChar) {
      const Expression turns(OP_FLOORED_REMAINDER,
                             {{OP_SUBTRACT, {label, styled + 1}}, double{kDistinctColours}});
      entry = {OP_CHOOSE,
               {{OP_IN_CLOSED, {1.0, label, styled}}, label, {OP_ADD, {turns, styled + 1}}}};
    }
    const Expression below = entries != nullptr ? Expression(entries) : 0.0;
    entries = asWhole(graph, layer, {OP_CHOOSE, {label, {OP_ADD, {entry, start}}, below}});
    start += static_cast<double>(entriesInLayer());
  }
  return entries;
}

}  // namespace gput::figure
