// tifffile's description: {"shape": [...]}, perhaps a letter for each axis, and whatever else the
// caller gave it. Each call that adds pages to a file describes only its own.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/imagej.h"
#include "io/limits.h"

namespace gput::io {
namespace {

constexpr std::string_view kShapeSource = "the shape in the description";
constexpr char kUnnamed = 'Q';

// Returns null if the text is not tifffile's description.
nlohmann::json parseShapedJson(const std::string& text) {
  if (!text.starts_with('{') || text.size() > kMaxHeaderBytes) return {};
  auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.contains("shape") || !json["shape"].is_array()) return {};
  return json;
}

std::string textIn(const nlohmann::json& json, const char* key) {
  return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

// Returns the axes, fastest first, or none if the shape is not valid.
std::vector<Dimension> dimensionsOfShape(const nlohmann::json& json) {
  if (json.is_null()) return {};
  const nlohmann::json& shape = json["shape"];
  std::string letters = textIn(json, "axes");
  if (letters.size() != shape.size()) letters.assign(shape.size(), kUnnamed);
  if (shape.size() > kMaxAxes)
    throw Error("{} is over the limit of {} axes", kShapeSource, kMaxAxes);
  std::vector<Dimension> dimensions;
  for (size_t i = shape.size(); i-- > 0;) {
    if (!shape[i].is_number_integer() || shape[i] < 1) return {};
    dimensions.push_back({letters[i], shape[i].get<int64_t>()});
  }
  return dimensions;
}

// Gives unnamed dimensions the letters of the page's. Returns how many the page covers, or nothing
// when it has another shape.
std::optional<size_t> matchPage(const PixelFormat& format, std::vector<Dimension>& shape) {
  size_t next = 0;
  for (const Dimension& own : dimensionsOfPages(format)) {
    while (own.size > 1 && next < shape.size() && shape[next].size == 1) ++next;
    if (next < shape.size() && shape[next].size == own.size) {
      if (shape[next].letter == kUnnamed || own.letter == 'S') shape[next].letter = own.letter;
      ++next;
    } else if (own.size > 1) {
      return std::nullopt;
    }
  }
  return next;
}

// Callers use the names of ImageJ's description. A spacing may also be a list, slowest axis first.
void readShapedScales(const nlohmann::json& json, FirstTags tags, Stack& stack) {
  std::string lines;
  for (const char* const name : {"unit", "yunit", "zunit", "tunit", "spacing", "finterval"}) {
    if (!json.contains(name) || !(json[name].is_string() || json[name].is_number())) continue;
    lines += fmt::format(
        "\n{}={}", name,
        json[name].is_string() ? escapedProperty(textIn(json, name)) : json[name].dump());
  }
  const ImageJProperties properties(lines);
  if (lines.empty() && !json.contains("spacing")) return;
  // Inches are tifffile's default, and say nothing against a unit that the caller gave.
  const bool isCalibrated = !properties.text("unit").empty() || json.contains("spacing");
  if (isCalibrated && tags.resolutionUnit == "inch") tags.resolutionUnit.clear();
  stack.scales = properties.scales(tags);
  // Unlike ImageJ, tifffile does not mean a step of 1 by leaving it out.
  std::map<char, Scale>& scales = stack.scales;
  if (std::isnan(properties.number("spacing"))) scales['Z'].step = kUnset;
  if (tags.resolution == std::array{1.0, 1.0} || !(tags.resolution[0] > 0)) {
    scales['X'].step = scales['Y'].step = kUnset;
  }
  if (!json.contains("spacing") || !json["spacing"].is_array()) return;
  const nlohmann::json& steps = json["spacing"];
  const bool isOfAllAxes = steps.size() == json["shape"].size();
  for (size_t i = 0; i < steps.size() && (isOfAllAxes || steps.size() <= 3); ++i) {
    const char letter = isOfAllAxes ? stack.dimensions[i].letter : "XYZ"[i];
    const nlohmann::json& step = steps[steps.size() - 1 - i];
    if (step.is_number() && letter >= 'X') scales[letter].step = step.get<double>();
  }
}

// Nothing when the pages do not have the shape of their first one's description.
std::optional<Stack> stackOfShape(const PageList& list, int64_t repeats) {
  const nlohmann::json json = parseShapedJson(list.tags.description);
  std::vector<Dimension> shape = dimensionsOfShape(json);
  const std::optional<size_t> inPage = matchPage(list.pages[0].format, shape);
  if (shape.empty() || !inPage) return std::nullopt;
  if (json.contains("truncated") && json["truncated"] == true && list.pages.size() > 1) {
    throw Error("the file holds several arrays of tifffile's with one directory each");
  }
  const auto has = [&](char letter) {
    return std::ranges::count(shape, letter, &Dimension::letter) > 0;
  };
  // Single planes make slices. Arrays that have named channels or slices make frames.
  if (repeats > 1) {
    if (shape.size() == kMaxAxes)
      throw Error("{} is over the limit of {} axes", kShapeSource, kMaxAxes);
    shape.push_back({(has('C') || has('Z')) && !has('T') ? 'T' : kUnnamed, repeats});
  }
  const auto outer = shape.begin() + static_cast<int64_t>(*inPage);
  std::optional<Stack> stack = stackOfPages(list, {outer, shape.end()}, kShapeSource);
  if (!stack) return std::nullopt;
  if (!has('Z')) {
    const auto isSlices = [](const Dimension& each) {
      return (each.letter == kUnnamed || each.letter == 'I') && each.size > 1;
    };
    if (const auto slices = std::find_if(outer, shape.end(), isSlices); slices != shape.end()) {
      slices->letter = 'Z';
    } else if (outer != shape.end() && outer->letter == kUnnamed) {
      outer->letter = 'Z';
    }
  }
  stack->dimensions = shape;
  stack->name = textIn(json, "name");
  readShapedScales(json, list.tags, *stack);
  return stack;
}

// The pages that one call wrote.
struct ShapedArray {
  size_t firstPage = 0;
  size_t endPage = 0;
  nlohmann::json shape;
  std::string axes;
  std::string name;
};

// Without the thumbnails and the levels of a pyramid.
std::vector<ShapedArray> shapedArraysOf(const PageList& list) {
  std::vector<ShapedArray> arrays;
  const auto add = [&](size_t page, const std::string& description) {
    const nlohmann::json json = parseShapedJson(description);
    if (dimensionsOfShape(json).empty() || list.pages[page].isAside) return;
    if (!arrays.empty()) arrays.back().endPage = page;
    arrays.push_back(
        {page, list.pages.size(), json["shape"], textIn(json, "axes"), textIn(json, "name")});
  };
  add(0, list.tags.description);
  if (arrays.empty()) return arrays;
  for (const auto& [page, description] : list.laterShapes) add(page, description);
  return arrays;
}

}  // namespace

std::optional<Stacks> readShapedStacks(const PageList& list) {
  const std::vector<ShapedArray> arrays = shapedArraysOf(list);
  if (arrays.empty()) return std::nullopt;
  const auto isOfOneKind = [&](const ShapedArray& array) {
    const Page& page = list.pages[array.firstPage];
    return array.axes == arrays[0].axes && array.name == arrays[0].name &&
           page.format == list.pages[0].format && page.appearance == list.pages[0].appearance;
  };
  if (std::ranges::all_of(arrays, isOfOneKind)) {
    const auto hasOneShape = [&](const ShapedArray& each) { return each.shape == arrays[0].shape; };
    if (std::ranges::all_of(arrays, hasOneShape)) {
      std::optional<Stack> stack = stackOfShape(list, std::ssize(arrays));
      return stack ? std::optional(Stacks::of(*std::move(stack))) : std::nullopt;
    }
    // A stack that was written in pieces of unequal depth.
    const auto isPiece = [&](const ShapedArray& array) {
      return array.axes.empty() &&
             array.shape.size() <= dimensionsOfPages(list.pages[0].format).size() + 1;
    };
    if (std::ranges::all_of(arrays, isPiece)) return std::nullopt;
  }
  return Stacks{
      std::ssize(arrays), [arrays, &list](int64_t number) {
        const auto pages =
            std::span(list.pages).first(arrays[number].endPage).subspan(arrays[number].firstPage);
        const PageList own = list.part({pages.begin(), pages.end()});
        return stackOfShape(own, 1).value_or(plainStack(own));
      }};
}

}  // namespace gput::io
