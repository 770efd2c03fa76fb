#include "ops/pointwise/appearance.h"

#include "array/keys/channels.h"
#include "array/keys/picture_keys.h"
#include "base/error.h"
#include "base/text.h"
#include "ops/pointwise/lookup.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/join.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

using Components = std::vector<Expression>;

// Values beyond the table are black.
Array lookUpTable(Graph& graph, Array input, ColourTable colours) {
  const size_t components = hasTransparency(colours) ? 4 : 3;
  colours.resize(kTableEntries + 1);
  LookupTable table{.channels = Axis{.size = static_cast<int64_t>(components),
                                     .kind = components == 4 ? "RGBA-color" : "RGB-color"},
                    .span = {-0.5, kTableEntries + 0.5}};
  for (const TableColour& colour : colours) {
    for (size_t i = 0; i < components; ++i) table.numbers.push_back(colour.byte(i));
  }
  Header output = input->header();
  output.type = SampleType::UChar;
  output.sampleUnits.clear();
  output.oldMin = output.oldMax = kUnset;
  forgetLabels(output);
  forgetLuts(output);
  for (Axis& axis : output.axes) {
    if (axis.kind.empty() && output.axes.size() == 2) axis.kind = "domain";
  }
  return lookUp(graph, input, std::move(table), std::nullopt, std::move(output));
}

Expression affineOf(const Expression& value, double factor, double added) {
  return {OP_ADD, {{OP_MULTIPLY, {value, factor}}, added}};
}

Components rgbOfCmyk(const Components& inks, double white) {
  Components rgb;
  for (size_t i = 0; i < 3; ++i) {
    rgb.push_back({OP_MULTIPLY, {affineOf(inks[i], -1, white), affineOf(inks[3], -1 / white, 1)}});
  }
  return rgb;
}

// Sections 20 and 21 of TIFF 6.
Components rgbOfYCbCr(const Components& codes, const std::vector<double>& numbers, double white) {
  Components full;
  for (size_t i = 0; i < 3; ++i) {
    const double black = numbers[3 + 2 * i];
    const double factor = (i == 0 ? white : (white - 1) / 2) / (numbers[4 + 2 * i] - black);
    full.push_back(affineOf(codes[i], factor, -black * factor));
  }
  const double redPerCr = 2 - 2 * numbers[0];
  const double bluePerCb = 2 - 2 * numbers[2];
  const auto mix = [&](double ofCb, double ofCr) {
    return Expression(OP_ADD_3,
                      {full[0], {OP_MULTIPLY, {full[1], ofCb}}, {OP_MULTIPLY, {full[2], ofCr}}});
  };
  return {mix(0, redPerCr),
          mix(-numbers[2] * bluePerCb / numbers[1], -numbers[0] * redPerCr / numbers[1]),
          mix(bluePerCb, 0)};
}

Components withoutPremultiplying(Components rgba, double white) {
  for (size_t i = 0; i < 3; ++i) {
    const Expression plain(OP_DIVIDE, {{OP_MULTIPLY, {rgba[i], white}}, rgba[3]});
    rgba[i] = {OP_CHOOSE, {rgba[3], plain, 0.0}};
  }
  return rgba;
}

// Returns nothing if the number of components does not suit the colour model.
Components rgbOfModel(const Header& header, const Components& stored) {
  const std::string model = colourModelOf(header);
  const double white = isFloating(header.type) ? 1 : static_cast<double>(highestValue(header.type));
  const std::vector<double> numbers = numbersOfColourModel(header);
  if (model == kCmykModel && stored.size() >= 4) return rgbOfCmyk(stored, white);
  if (model == kPremultipliedModel && stored.size() == 4)
    return withoutPremultiplying(stored, white);
  if (model == kYCbCrModel && stored.size() >= 3 && numbers.size() == 9) {
    return rgbOfYCbCr(stored, numbers, white);
  }
  if (model == kLabModel) {
    throw Error(
        "its colours are CIELAB, which gput does not convert to RGB; `slice` takes the lightness");
  }
  return {};
}

}  // namespace

Array applyPalette(Graph& graph, Array input) {
  const ColourTable palette = paletteOf(input->header());
  return palette.empty() ? input : lookUpTable(graph, input, palette);
}

Array convertToRgb(Graph& graph, Array input) {
  Header output = input->header();
  if (colourModelOf(output).empty() || Axes(output).channels.empty()) return input;
  const size_t axis = Axes(output).channels[0];
  std::vector<Array> planes;
  Components stored;
  for (int64_t i = 0; i < std::min<int64_t>(4, output.axes[axis].size); ++i) {
    Box box = Box::whole(output);
    box[axis] = {i, i + 1};
    stored.emplace_back(planes.emplace_back(slice(graph, input, box, {axis})));
  }
  std::vector<Array> colours;
  for (const Expression& colour : rgbOfModel(output, stored)) {
    const Cast cast{.type = output.type, .overflow = Overflow::Clamps, .rounds = true};
    colours.push_back(addPointwise(graph, {planes[0], colour, cast}));
  }
  if (colours.empty()) return input;
  output.axes[axis] = {.size = std::ssize(colours),
                       .kind = colours.size() == 3 ? "RGB-color" : "RGBA-color"};
  eraseKey(output, kColourModelKey);
  return withHeader(graph, joinArrays(graph, colours, {axis, true}), std::move(output));
}

Array applyLut(Graph& graph, Array input) {
  const SampleType type = input->header().type;
  const ColourTable lut = lutOf(input->header());
  if (lut.empty() || isPlainGrey(lut)) return input;
  if (lut != invertedGreys()) {
    return type == SampleType::UChar ? lookUpTable(graph, input, stretchedLut(lut)) : input;
  }
  const auto sum =
      isFloating(type) ? 0 : static_cast<double>(lowestValue(type) + highestValue(type));
  Pointwise inverted(input, affineOf(Expression(input), -1, sum), {type, Overflow::Clamps});
  forgetLuts(inverted.output);
  return addPointwise(graph, std::move(inverted));
}

Array takeIndicesAsLabels(Graph& graph, Array input) {
  Header header = input->header();
  if (!valueOfKey(header, kPaletteKey) || isMaskOrLabels(header)) return input;
  markValues(header, ValueKind::Labels);
  eraseKey(header, kColourModelKey);
  return withHeader(graph, input, std::move(header));
}

}  // namespace gput::ops
