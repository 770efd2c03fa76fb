// tifffile's description: {"shape": [...]}, and perhaps a letter for each axis.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/limits.h"
#include "io/tiff/descriptions.h"

namespace gput::io {
namespace {

constexpr std::string_view kShapeSource = "the shape in the description";
constexpr char kUnnamed = 'Q';

// Fastest first. Empty when the text is no such description.
std::vector<Dimension> parseShapeDescription(const PageList& list) {
  const std::string& text = list.tags.description;
  if (!text.starts_with('{') || text.size() > kMaxHeaderBytes) return {};
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.contains("shape") || !json["shape"].is_array()) return {};
  if (json.contains("truncated") && json["truncated"] == true && list.pages.size() > 1) {
    throw Error("the file holds several arrays of tifffile's with one directory each");
  }
  const nlohmann::json& shape = json["shape"];
  std::string letters;
  if (json.contains("axes") && json["axes"].is_string()) letters = json["axes"];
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

}  // namespace

std::optional<Stack> readShapedStack(const PageList& list) {
  std::vector<Dimension> shape = parseShapeDescription(list);
  const std::optional<size_t> inPage = matchPage(list.pages[0].format, shape);
  if (shape.empty() || !inPage) return std::nullopt;
  const auto outer = shape.begin() + static_cast<int64_t>(*inPage);
  // Each call that adds pages to a file describes only its own.
  std::optional<Stack> stack = stackOfPages(list, {outer, shape.end()}, kShapeSource);
  if (!stack) return std::nullopt;
  if (std::ranges::count(shape, 'Z', &Dimension::letter) == 0) {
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
  return stack;
}

}  // namespace gput::io
