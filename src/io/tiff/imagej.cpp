// ImageJ's description: lines of NAME=VALUE.

#include <algorithm>
#include <cmath>

#include "core/value_kind.h"
#include "core/words.h"
#include "io/messages.h"
#include "io/tiff/descriptions.h"

namespace gput::io {
namespace {

constexpr std::string_view kImageJSource = "ImageJ's description";

class Properties {
 public:
  explicit Properties(std::string_view text) : text_(text) {}

  // Empty when there is none.
  [[nodiscard]] std::string_view text(std::string_view name) const {
    const std::string start = fmt::format("\n{}=", name);
    const size_t at = text_.find(start);
    if (at == kNowhere) return {};
    const std::string_view rest = text_.substr(at + start.size());
    return trimmed(rest.substr(0, rest.find('\n')));
  }

  [[nodiscard]] double number(std::string_view name, double otherwise = kUnset) const {
    return toNumber(text(name)).value_or(otherwise);
  }

  [[nodiscard]] int64_t count(std::string_view name) const {
    if (text(name).empty()) return 1;
    const int64_t value = toInteger(text(name)).value_or(0);
    if (value < 1) throw Error("{} has {} for {}", kImageJSource, excerpt(text(name)), name);
    return value;
  }

  // As NRRD spells it. The text is Latin-1 or UTF-8, with Java's escapes.
  [[nodiscard]] std::string unit(std::string_view name, const std::string& otherwise) const {
    static const std::map<std::string, std::string> respelt{
        {"\\u00b5m", "um"}, {"\\u03bcm", "um"}, {"\xb5m", "um"}, {"\\u00c5", "angstrom"},
        {"pixel", ""},      {"pixels", ""},     {"sec", "s"},    {"msec", "ms"}};
    if (text(name).empty()) return otherwise;
    const auto found = respelt.find(lowercase(text(name)));
    return found != respelt.end() ? found->second : std::string(text(name));
  }

 private:
  std::string_view text_;
};

// Other programs count a pixel's samples among the channels.
std::vector<Dimension> outerDimensions(const Properties& properties, const PageList& list) {
  const PixelFormat& format = list.pages[0].format;
  std::map<char, int64_t> sizes{{'C', properties.count("channels")},
                                {'Z', properties.count("slices")},
                                {'T', properties.count("frames")}};
  const int64_t images = properties.count("images");
  const int64_t stated =
      countPages({{'C', sizes['C']}, {'Z', sizes['Z']}, {'T', sizes['T']}}, kImageJSource);
  if (images > stated) sizes = {{'C', 1}, {'Z', images}, {'T', 1}};
  if (format.samples == sizes['C'] && std::ssize(list.pages) * format.samples == stated) {
    sizes['C'] = 1;
  }

  std::string order = uppercase(properties.text("order"));
  if (!std::ranges::is_permutation(order, std::string_view("CZT"))) order = "CZT";
  std::vector<Dimension> outer;
  for (const char letter : order) outer.push_back({letter, sizes[letter]});
  return outer;
}

// Where an image is calibrated at all, ImageJ leaves out a step of 1.
std::map<char, Scale> scalesOf(const Properties& properties, const FirstTags& tags) {
  const bool isCalibrated =
      !properties.unit("unit", "").empty() || !properties.text("spacing").empty();
  std::map<char, Scale> scales = scalesOfResolution(tags, isCalibrated);
  if (isCalibrated) {
    const std::string unit = properties.unit("unit", scales['X'].unit);
    scales['Z'].step = std::abs(properties.number("spacing"));
    for (const char name : {'x', 'y', 'z'}) {
      Scale& scale = scales[static_cast<char>(name - 'a' + 'A')];
      if (!(scale.step > 0)) scale.step = 1;
      scale.unit = properties.unit(fmt::format("{}unit", name), unit);
      scale.start = -properties.number(fmt::format("{}origin", name)) * scale.step;
    }
  }
  scales['T'] = {properties.number("finterval"), properties.unit("tunit", "s")};
  return scales;
}

// ImageJ has no signed samples, and stores shorts with a calibration that takes 32768 off.
void readCalibration(const Properties& properties, Stack& stack) {
  if (properties.text("cf").empty()) return;
  const bool isLinear = properties.number("cf") == 0;
  const double intercept = properties.number("c0", 0);
  const double slope = properties.number("c1", 1);
  const PixelFormat& format = stack.pages[0].format;
  const bool isUnsigned = format.sampleFormat == SAMPLEFORMAT_UINT;
  if (isLinear && slope == 1 && intercept == -32768 && format.bits == 16) {
    stack.hasShiftedShorts = isUnsigned;
  } else if (!isLinear) {
    stack.warnings.emplace_back("ImageJ's calibration of the values is not applied");
  } else if (slope != 1 || intercept != 0) {
    stack.warnings.push_back(fmt::format(
        "ImageJ's calibration of the values is not applied; `calc '{} + {} * x'` applies it",
        intercept, slope));
  }
}

// A unit must stay on its line, and Java would read a backslash as an escape.
std::string asProperty(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == '\\'; },
      '_');
  return text;
}

}  // namespace

std::optional<Stack> readImageJStack(const PageList& list) {
  const std::string& description = list.tags.description;
  if (!description.starts_with("ImageJ=") && !description.starts_with("SCIFIO="))
    return std::nullopt;
  const Properties properties(description);
  const std::vector<Dimension> outer = outerDimensions(properties, list);
  std::optional<Stack> stack = stackOfPages(list, outer, kImageJSource);
  if (!stack) {
    const bool statesCount = countPages(outer, kImageJSource) > 1;
    stack = statesCount ? plainStackDespite(kImageJSource, list) : plainStack(list);
  }
  stack->scales = scalesOf(properties, list.tags);
  stack->mark = properties.text(kValueKindKey);
  readCalibration(properties, *stack);
  return stack;
}

std::string formatImageJDescription(const Arrangement& arrangement) {
  std::string text = "ImageJ=1.11a\n";
  const auto add = [&](std::string_view name, const auto& value) {
    text += fmt::format("{}={}\n", name, value);
  };
  const int64_t channels = arrangement.sizeOf('C');
  const int64_t slices = arrangement.sizeOf('Z');
  const int64_t frames = arrangement.sizeOf('T');
  add("images", channels * slices * frames);
  if (channels > 1) add("channels", channels);
  if (slices > 1) add("slices", slices);
  if (frames > 1) add("frames", frames);
  if (channels > 1 || frames > 1) add("hyperstack", "true");
  if (channels > 1 && arrangement.sizeOf('S') == 1) add("mode", "composite");
  std::string unit;
  for (const auto& [letter, scale] : arrangement.scales) {
    const std::string name = lowercase({&letter, 1});
    if (letter == 'X') unit = scale.unit;
    if (letter == 'T') add("finterval", scale.step);
    if (letter == 'Z') add("spacing", scale.step);
    if (!scale.unit.empty() && (letter == 'X' || scale.unit != (letter == 'T' ? "s" : unit))) {
      add(letter == 'X' ? "unit" : name + "unit", asProperty(scale.unit));
    }
    if (letter != 'T' && std::abs(scale.start) > 0) add(name + "origin", -scale.start / scale.step);
  }
  if (!arrangement.mark.empty()) add(kValueKindKey, arrangement.mark);
  return text;
}

}  // namespace gput::io
