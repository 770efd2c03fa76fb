// ImageJ's description: lines of NAME=VALUE.

#include "io/formats/tiff/imagej.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "io/formats/tiff/descriptions.h"

namespace gput::io {
namespace {

// In a calibrated stack, ImageJ takes slices with no `spacing` to be one unit apart.
constexpr const char* kNoSpacingName = "gput_unknown_spacing";

// Other programs count a pixel's samples among the channels.
std::vector<Dimension> outerDimensions(const ImageJProperties& properties, const PageList& list) {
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

}  // namespace

std::optional<Stack> readImageJStack(const PageList& list) {
  const std::string& description = list.tags.description;
  if (!description.starts_with("ImageJ=") && !description.starts_with("SCIFIO="))
    return std::nullopt;
  const ImageJProperties properties(description);
  const std::vector<Dimension> outer = outerDimensions(properties, list);
  std::optional<Stack> stack = stackOfPages(list, outer, kImageJSource);
  if (!stack) {
    const bool statesCount = countPages(outer, kImageJSource) > 1;
    stack = statesCount ? plainStackDespite(kImageJSource, list) : plainStack(list);
  }
  stack->scales = properties.scales(list.tags);
  stack->mark = properties.text(kValueKindKey);
  for (const char* const key : kTiffFlagKeys) {
    if (!properties.text(key).empty()) stack->keyValues[key] = "true";
  }
  if (!properties.text(kNoSpacingName).empty() && properties.text("spacing").empty())
    stack->scales.erase('Z');
  readCalibration(properties, *stack);
  readImageJMetadata(list.tags.imageJ, *stack);
  return stack;
}

std::string formatImageJDescription(const Arrangement& arrangement, SampleType type) {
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
      add(letter == 'X' ? "unit" : name + "unit", escapedProperty(scale.unit));
    }
    if (letter != 'T' && std::abs(scale.start) > 0) add(name + "origin", -scale.start / scale.step);
  }
  if (!arrangement.valueUnit.empty()) {
    // ImageJ shows the unit of integers only with a function.
    if (type == SampleType::UChar || type == SampleType::UShort) text += "cf=0\nc0=0\nc1=1\n";
    add("vunit", escapedProperty(arrangement.valueUnit));
  }
  if (!arrangement.mark.empty()) add(kValueKindKey, arrangement.mark);
  for (const char* const key : kTiffFlagKeys) {
    if (arrangement.keyValues.contains(key)) add(key, "true");
  }
  if (slices > 1 && !unit.empty() && !arrangement.scales.contains('Z')) add(kNoSpacingName, "true");
  return text;
}

}  // namespace gput::io
