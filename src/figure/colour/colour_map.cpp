#include "figure/colour/colour_map.h"

#include <charconv>

#include "base/error.h"
#include "figure/colour/published_maps.h"

namespace gput::figure {
namespace {

constexpr size_t kHexDigits = 6;

std::optional<Colour> fromHex(std::string_view digits) {
  uint32_t bits = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), bits, 16);
  if (digits.size() != kHexDigits || end != digits.end()) return std::nullopt;
  return Colour{(bits >> 16) / 255.0, (bits >> 8 & 255) / 255.0, (bits & 255) / 255.0};
}

ColourMap mapOfTable(std::string_view table) {
  std::vector<Colour> colours;
  for (; !table.empty(); table.remove_prefix(kHexDigits)) {
    colours.push_back(fromHex(table.substr(0, kHexDigits)).value_or(kBlack));
  }
  return evenMap(colours);
}

// `shares` has a number from 0 to 1 for each channel of each entry.
Array lookUpShares(Graph& graph, Array entries, std::vector<double> shares, const Axis& channels) {
  std::ranges::transform(shares, shares.begin(), levelOf);
  const int64_t count = std::ssize(shares) / channels.size;
  Header output = entries->header();
  output.type = SampleType::UChar;
  output.sampleUnits.clear();
  output.oldMin = output.oldMax = kUnset;
  return ops::lookUp(graph, entries,
                     {std::move(shares), channels, {-0.5, static_cast<double>(count) - 0.5}},
                     std::nullopt, std::move(output));
}

}  // namespace

Colour parseColour(std::string_view text) {
  if (const auto colour = fromHex(text.substr(text.starts_with('#') ? 1 : 0))) return *colour;
  const Words names{"black", "white", "gray",    "grey",   "red",   "green",
                    "blue",  "cyan",  "magenta", "yellow", "orange"};
  const std::vector<Colour> colours{kBlack,    kWhite,    0.5 * kWhite, 0.5 * kWhite,
                                    {1, 0, 0}, {0, 1, 0}, {0, 0, 1},    {0, 1, 1},
                                    {1, 0, 1}, {1, 1, 0}, {1, 0.6, 0}};
  if (text.starts_with('#')) throw UsageError("\"{}\" is not #RRGGBB, as in #ff8000", text);
  return colours[parseChoice("colour", text, names)];
}

Colour ColourMap::at(double place) const {
  const auto after = std::ranges::upper_bound(points.begin() + 1, points.end() - 1, place, {},
                                              &std::pair<double, Colour>::first);
  const auto& [from, before] = after[-1];
  return before + (place - from) / (after->first - from) * (after->second - before);
}

ColourMap evenMap(const std::vector<Colour>& colours) {
  ColourMap map;
  for (const Colour& colour : colours) {
    map.points.emplace_back(
        static_cast<double>(map.points.size()) / static_cast<double>(colours.size() - 1), colour);
  }
  return map;
}

Words colourMapNames() { return {"gray", "bone", "hot", "viridis", "magma", "coolwarm"}; }

ColourMap namedMap(std::string_view name) {
  // MATLAB's definitions: bone is seven parts gray, and one of hot with red and blue swapped.
  const ops::ControlPoints<Colour> hot{
      {0, kBlack}, {0.375, {1, 0, 0}}, {0.75, {1, 1, 0}}, {1, kWhite}};
  ops::ControlPoints<Colour> bone = hot;
  for (auto& [place, colour] : bone) {
    colour = 0.875 * place * kWhite + 0.125 * Colour{colour[2], colour[1], colour[0]};
  }
  const std::vector<ColourMap> maps{
      evenMap({kBlack, kWhite}),           {bone}, {hot}, mapOfTable(kViridis), mapOfTable(kMagma),
      {mapOfTable(kCoolWarm).points, true}};
  return maps[parseChoice("map", lowercase(name) == "grey" ? "gray" : name, colourMapNames())];
}

ColourMap readMap(Graph& graph, Array colours) {
  const Header& header = colours->header();
  if (header.axes.size() != 2 || header.axes[0].size != 3) {
    throw Error("the map is {}, and must be 3xN: red, green and blue for each entry",
                header.shapeText());
  }
  const std::vector<double> numbers = ops::readTable(graph, colours, true).numbers;
  const double brightest = std::ranges::max(numbers);
  const double white = header.type == SampleType::UChar ? 255
                       : brightest <= 1                 ? 1
                       : brightest <= 255               ? 255
                                                        : 65535;
  // One number just past the end of its scale would make all the others nearly black.
  constexpr double kDimmest = 1.0 / 16;
  const bool isPastItsScale = header.type != SampleType::UChar && brightest > 1 &&
                              (brightest < kDimmest * white || brightest > white);
  if (isPastItsScale || std::ranges::min(numbers) < 0) {
    const auto fault =
        isPastItsScale ? std::ranges::max_element(numbers) : std::ranges::min_element(numbers);
    throw Error("{}: line {} of the colours has {:g}, but they run from 0 to 1, to 255 or to 65535",
                colours->name, (fault - numbers.begin()) / 3 + 1, *fault);
  }
  std::vector<Colour> entries;
  for (size_t i = 0; i < numbers.size(); i += 3) {
    entries.push_back(1 / white * Colour{numbers[i], numbers[i + 1], numbers[i + 2]});
  }
  return evenMap(entries);
}

Array lookUpColours(Graph& graph, Array entries, const std::vector<Colour>& colours) {
  std::vector<double> shares;
  for (const Colour& colour : colours) shares.insert(shares.end(), colour.begin(), colour.end());
  return lookUpShares(graph, entries, std::move(shares), {.size = 3, .kind = "RGB-color"});
}

Array lookUpTints(Graph& graph, Array entries, const std::vector<Tint>& tints) {
  std::vector<double> shares;
  for (const auto& [colour, opacity] : tints) {
    for (const double share : colour) shares.push_back(opacity * share);
    shares.push_back(opacity);
  }
  return lookUpShares(graph, entries, std::move(shares), {.size = 4, .kind = "RGBA-color"});
}

}  // namespace gput::figure
