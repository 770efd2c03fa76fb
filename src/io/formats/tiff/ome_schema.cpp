#include "io/formats/tiff/ome_schema.h"

#include <cmath>

#include "array/geometry/length.h"
#include "base/words.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view own = child.name();
    if (own.substr(own.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = childrenNamed(parent, name);
  return found.empty() ? pugi::xml_node() : found[0];
}

std::string_view attributeOf(pugi::xml_node node, const std::string& name) {
  return trimmed(node.attribute(name.c_str()).value());
}

int64_t wholeAttribute(pugi::xml_node node, const std::string& name, int64_t otherwise) {
  const std::string_view text = attributeOf(node, name);
  if (text.empty()) return otherwise;
  const int64_t value = toInteger(text).value_or(-1);
  if (value < 0 || value > kMaxTiffSide) {
    throw Error("{} has {} for {}", kOmeSource, excerpt(text), name);
  }
  return value;
}

Scale scaleInOmeUnit(double step, std::string_view symbol) {
  // Those without a prefix, in metres.
  static const std::map<std::string, double> metres{{"thou", 25.4e-6},
                                                    {"li", 25.4e-3 / 12},
                                                    {"pt", 25.4e-3 / 72},
                                                    {"ft", 0.3048},
                                                    {"yd", 0.9144},
                                                    {"mi", 1609.344},
                                                    {"ua", 149597870700.0},
                                                    {"ly", 9.4607304725808e15},
                                                    {"pc", 3.0856775814914e16}};
  // The powers of ten of the prefixes that no command knows. Letter case tells Mm from mm.
  static const std::map<std::string, int> powers{
      {"Y", 24},  {"Z", 21},  {"E", 18},  {"P", 15},  {"T", 12}, {"G", 9},
      {"M", 6},   {"k", 3},   {"h", 2},   {"da", 1},  {"d", -1}, {"c", -2},
      {"p", -12}, {"f", -15}, {"a", -18}, {"z", -21}, {"y", -24}};
  const std::string unit(symbol);
  if (unit == "pixel" || unit == "reference frame") return {step};
  if (metres.contains(unit)) return inUnit({step * metres.at(unit), "m"}, "mm");
  const std::string prefix = unit.substr(0, unit.size() - 1);
  const bool isKept = unit == "km" || unit == "cm" || unit == "pm" || unit == "ps" || unit == "fs";
  if (!isKept && powers.contains(prefix) && (unit.ends_with('m') || unit.ends_with('s'))) {
    return {step * std::pow(10, powers.at(prefix)), unit.substr(prefix.size())};
  }
  return {step, shortTimeUnit(shortUnit(unit))};
}

std::string omeSymbolOf(const std::string& unit, bool isTime) {
  static const std::map<std::string, std::string> respelt{
      {"um", "\u00b5m"}, {"us", "\u00b5s"}, {"angstrom", "\u00c5"}, {"inch", "in"}};
  const std::string name = isTime ? shortTimeUnit(unit) : shortUnit(unit);
  if ((isTime ? inSeconds(name) : inNanometres(name)) == 0) return {};
  return respelt.contains(name) ? respelt.at(name) : name;
}

}  // namespace gput::io
