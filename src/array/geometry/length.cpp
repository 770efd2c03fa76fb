#include "array/geometry/length.h"

#include <map>

#include "array/geometry/orientation.h"
#include "base/error.h"
#include "base/text.h"

namespace gput {

double inNanometres(const std::string& unit) {
  static const std::map<std::string, double> known{
      {"nm", 1},       {"nanometer", 1}, {"um", 1e3},         {"µm", 1e3},         {"μm", 1e3},
      {"\xb5m", 1e3},  {"micron", 1e3},  {"micrometer", 1e3}, {"mm", 1e6},         {"cm", 1e7},
      {"m", 1e9},      {"meter", 1e9},   {"centimeter", 1e7}, {"millimeter", 1e6}, {"inch", 25.4e6},
      {"in", 25.4e6},  {"pm", 1e-3},     {"picometer", 1e-3}, {"angstrom", 0.1},   {"\u00c5", 0.1},
      {"\u212b", 0.1}, {"km", 1e12}};
  std::string name = lowercase(unit);
  if (name.size() > 3 && name.ends_with('s')) name.pop_back();
  if (name.ends_with("tre")) name.replace(name.size() - 2, 2, "er");
  const auto found = known.find(name);
  return found == known.end() ? 0 : found->second;
}

double ratioOfUnits(const std::string& from, const std::string& to) {
  const double ratio = inNanometres(from) / inNanometres(to);
  return std::isnormal(ratio) ? ratio : 1;
}

std::string shortUnit(const std::string& unit) {
  for (const char* const name : {"pm", "angstrom", "nm", "um", "mm", "cm", "m", "km", "inch"}) {
    if (inNanometres(name) == inNanometres(unit)) return name;
  }
  return unit;
}

std::string shortTimeUnit(const std::string& unit) {
  static const std::map<std::string, std::string> respelt{
      {"nsec", "ns"},        {"nanosecond", "ns"}, {"µs", "us"},          {"μs", "us"},
      {"usec", "us"},        {"µsec", "us"},       {"microsecond", "us"}, {"msec", "ms"},
      {"millisecond", "ms"}, {"sec", "s"},         {"second", "s"},       {"min", "min"},
      {"minute", "min"},     {"hr", "h"},          {"hour", "h"},         {"day", "d"}};
  std::string name = lowercase(unit);
  if (!respelt.contains(name) && name.ends_with('s')) name.pop_back();
  return respelt.contains(name) ? respelt.at(name) : unit;
}

double inSeconds(const std::string& unit) {
  static const std::map<std::string, double> known{{"fs", 1e-15}, {"ps", 1e-12}, {"ns", 1e-9},
                                                   {"us", 1e-6},  {"ms", 1e-3},  {"s", 1},
                                                   {"min", 60},   {"h", 3600},   {"d", 86400}};
  const auto found = known.find(shortTimeUnit(unit));
  return found == known.end() ? 0 : found->second;
}

double Length::inSamples(const Header& header, size_t axis) const {
  if (unit.empty()) return amount;
  const double spacing = spacingOf(header, axis);
  return inUnitOf(header, axis) / spacing;
}

double Length::inUnitOf(const Header& header, size_t axis) const {
  std::string fileUnit = unitOf(header, axis);
  const bool isAssumed = fileUnit.empty() && isAnatomical(header.space);
  if (isAssumed) fileUnit = "mm";
  if (unit.empty() || fileUnit.empty()) return amount;
  if (inNanometres(fileUnit) == 0) {
    throw Error("axis {} is measured in \"{}\", which cannot be compared with {}", axis, fileUnit,
                unit);
  }
  const double converted = amount * (inNanometres(unit) / inNanometres(fileUnit));
  // The unit may not be mm at all: ITK gives a microscope's stack an anatomical space too.
  if (isAssumed && converted < amount && 50 * converted < header.axes[axis].worldStep()) {
    throw Error(
        "the file names no unit, and in mm {}{} is far below a voxel; state one with `geometry "
        "--units {}`",
        amount, unit, unit);
  }
  return converted;
}

Length parseLength(std::string_view text) {
  const size_t digits = text.find_last_of("0123456789.") + 1;
  if (digits == 0) throw UsageError("\"{}\" is not a length such as 2 or 1.5mm", text);
  Length length{parseFinite(text.substr(0, digits)), std::string(text.substr(digits))};
  if (length.amount < 0) throw UsageError("a length cannot be negative, as {} is", text);
  if (!length.unit.empty() && inNanometres(length.unit) == 0) {
    throwUnknown("unit", length.unit, {"nm", "um", "mm", "cm", "m"});
  }
  return length;
}

double spacingOf(const Header& header, size_t axis) {
  const double spacing = header.axes[axis].worldStep();
  if (!(spacing > 0))
    throw Error("axis {} has no spacing, so world units mean nothing on it", axis);
  return spacing;
}

const std::string& unitOf(const Header& header, size_t axis) {
  const Axis& own = header.axes[axis];
  return own.direction.empty() || header.spaceUnits.empty() ? own.unit : header.spaceUnits.front();
}

}  // namespace gput
