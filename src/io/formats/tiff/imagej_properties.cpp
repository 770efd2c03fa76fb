#include <charconv>
#include <cmath>
#include <utility>

#include "array/geometry/length.h"
#include "base/words.h"
#include "io/codec/utf16.h"
#include "io/formats/tiff/imagej.h"
#include "io/messages.h"

namespace gput::io {

std::string_view ImageJProperties::text(std::string_view name) const {
  const std::string start = fmt::format("\n{}=", name);
  const size_t at = text_.find(start);
  if (at == kNowhere) return {};
  const std::string_view rest = text_.substr(at + start.size());
  return trimmed(rest.substr(0, rest.find('\n')));
}

std::string ImageJProperties::decoded(std::string_view name) const {
  constexpr size_t kEscapeLength = 6;
  std::string plain;
  // A character may take two escapes in a row.
  std::u16string escaped;
  for (std::string_view rest = text(name); !rest.empty();) {
    const std::string_view escape = rest.substr(0, kEscapeLength);
    uint16_t code = 0;
    const bool isEscape = escape.size() == kEscapeLength && escape.starts_with("\\u") &&
                          std::from_chars(&escape[2], escape.end(), code, 16).ptr == escape.end();
    const std::string_view part = isEscape ? escape : rest.substr(0, rest.find('\\', 1));
    if (isEscape) {
      escaped += static_cast<char16_t>(code);
    } else {
      plain.append(toUtf8(std::exchange(escaped, {}))).append(part);
    }
    rest.remove_prefix(part.size());
  }
  return plain + toUtf8(escaped);
}

int64_t ImageJProperties::count(std::string_view name) const {
  if (text(name).empty()) return 1;
  const int64_t value = toInteger(text(name)).value_or(0);
  if (value < 1) throw Error("{} has {} for {}", kImageJSource, excerpt(text(name)), name);
  return value;
}

std::string ImageJProperties::unit(std::string_view name, const std::string& otherwise) const {
  const std::string stated = decoded(name);
  if (stated.empty()) return otherwise;
  return lowercase(stated) == "pixel" || lowercase(stated) == "pixels" ? "" : shortUnit(stated);
}

// Where an image is calibrated at all, ImageJ leaves out a step of 1.
std::map<char, Scale> ImageJProperties::scales(const FirstTags& tags) const {
  const bool isCalibrated = !unit("unit", "").empty() || !text("spacing").empty();
  std::map<char, Scale> scales = scalesOfResolution(tags, isCalibrated);
  if (isCalibrated) {
    const std::string common = unit("unit", scales['X'].unit);
    // The one case in which ImageJ heeds the unit of the resolution tags.
    if (common == "um" && tags.resolutionUnit == "cm") {
      for (const char letter : {'X', 'Y'}) scales[letter] = inUnit(scales[letter], common);
    }
    scales['Z'].step = std::abs(number("spacing"));
    for (const char name : {'x', 'y', 'z'}) {
      Scale& scale = scales[static_cast<char>(name - 'a' + 'A')];
      if (!(scale.step > 0)) scale.step = 1;
      scale.unit = unit(fmt::format("{}unit", name), common);
      scale.start = -number(fmt::format("{}origin", name)) * scale.step;
    }
    // Inches become millimetres here as in any TIFF.
    for (const auto& [letter, plain] : scalesOfResolution(tags)) {
      Scale& scale = scales[letter];
      if (scale.unit != "inch" || tags.resolutionUnit != "inch") continue;
      scale = {plain.step, plain.unit, scale.start / scale.step * plain.step};
    }
  }
  scales['T'] = {number("finterval"), shortTimeUnit(unit("tunit", "s"))};
  return scales;
}

std::string escapedProperty(std::string_view text) {
  std::string escaped;
  for (const char16_t unit : toUtf16(text)) {
    const bool isPlain = unit >= ' ' && unit <= '~' && unit != '\\';
    escaped += isPlain ? std::string(1, static_cast<char>(unit))
                       : fmt::format("\\u{:04X}", static_cast<int>(unit));
  }
  return escaped;
}

}  // namespace gput::io
