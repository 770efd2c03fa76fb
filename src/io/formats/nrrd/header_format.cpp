#include "io/formats/nrrd/header_format.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace gput::io {
namespace {

// As unu writes them.
constexpr std::array kFieldOrder = std::to_array<std::string_view>(
    {"content",  "type",         "dimension",   "space",        "space dimension",   "sizes",
     "spacings", "thicknesses",  "axis mins",   "axis maxs",    "space directions",  "centerings",
     "kinds",    "labels",       "units",       "old min",      "old max",           "endian",
     "encoding", "sample units", "space units", "space origin", "measurement frame", "data file"});

// The spaces right-up and right-down need NRRD0006, which only Teem reads. So they are written as
// a space of dimension 2, with the name under this key.
constexpr const char* kSpaceKey = "NRRD0006_space";

bool needsVersion6(const std::string& space) {
  return space == "right-up" || space == "right-down";
}

std::string oneLine(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\0'; }, ' ');
  return text;
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '\n' || letter == '\\') result += '\\';
    result += letter == '\n' ? 'n' : letter;
  }
  return oneLine(result);
}

// The format has no escape for a key that would read back as a comment, a field or a shorter key.
std::string keyName(std::string_view key) {
  std::string name = escaped(key);
  if (name.find(":=") != std::string::npos || name.find(": ") != std::string::npos ||
      fieldOfLine(name + ":=")) {
    std::ranges::replace(name, ':', '_');
  }
  const size_t first = name.find_first_not_of(" \t\v\f");
  if (first != std::string::npos && name[first] == '#') name[first] = '_';
  return name + ":=";
}

std::string inQuotes(const std::string& text) {
  std::string result = "\"";
  for (const char letter : oneLine(text)) {
    if (letter == '"') result += '\\';
    result += letter;
  }
  // A final backslash would escape the closing quote.
  return result + (result.ends_with('\\') ? " \"" : "\"");
}

std::string numberText(double number) {
  return std::isnan(number) ? "nan" : fmt::format("{:.17g}", number);
}

template <class Items, class Format>
std::string joinEach(const Items& items, std::string_view separator, Format format) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(format(item));
  return join(parts, separator);
}

std::string vectorText(const std::vector<double>& vector) {
  return vector.empty() ? "none" : fmt::format("({})", joinEach(vector, ",", numberText));
}

std::string centeringText(Centering centering) {
  if (centering == Centering::Unknown) return "???";
  return centering == Centering::Node ? "node" : "cell";
}

std::string kindText(const std::string& kind) { return kind.empty() ? "???" : kind; }

template <class Value, class Format>
std::string perAxis(const Header& header, Value Axis::*member, Format format) {
  return joinEach(header.axes, " ", [&](const Axis& axis) { return format(axis.*member); });
}

// Empty when no axis has a value.
template <class Value, class Format>
std::string perAxisIfSet(const Header& header, Value Axis::*member, Format format) {
  const std::string unset = format(Axis{}.*member);
  const auto isUnset = [&](const Axis& axis) { return format(axis.*member) == unset; };
  return std::ranges::all_of(header.axes, isUnset) ? "" : perAxis(header, member, format);
}

// A field with an empty value is not set.
std::vector<Field> arrayFields(const Header& header) {
  const bool hasSpace = header.spaceDimension > 0;
  const auto numberIfSet = [](double number) {
    return std::isnan(number) ? "" : numberText(number);
  };
  return {
      {"content", oneLine(header.content)},
      {"type", std::string(nrrdName(header.type))},
      {"dimension", std::to_string(header.axes.size())},
      {"space", header.space},
      {"space dimension",
       hasSpace && header.space.empty() ? std::to_string(header.spaceDimension) : ""},
      {"sizes", perAxis(header, &Axis::size, [](int64_t size) { return std::to_string(size); })},
      {"spacings", perAxisIfSet(header, &Axis::spacing, numberText)},
      {"thicknesses", perAxisIfSet(header, &Axis::thickness, numberText)},
      {"axis mins", perAxisIfSet(header, &Axis::min, numberText)},
      {"axis maxs", perAxisIfSet(header, &Axis::max, numberText)},
      {"space directions", hasSpace ? perAxis(header, &Axis::direction, vectorText) : ""},
      {"centerings", perAxisIfSet(header, &Axis::centering, centeringText)},
      {"kinds", perAxisIfSet(header, &Axis::kind, kindText)},
      {"labels", perAxisIfSet(header, &Axis::label, inQuotes)},
      {"units", perAxisIfSet(header, &Axis::unit, inQuotes)},
      {"old min", numberIfSet(header.oldMin)},
      {"old max", numberIfSet(header.oldMax)},
      {"sample units", oneLine(header.sampleUnits)},
      {"space units", joinEach(header.spaceUnits, " ", inQuotes)},
      {"space origin", header.origin.empty() ? "" : vectorText(header.origin)},
      {"measurement frame", joinEach(header.measurementFrame, " ", vectorText)},
  };
}

// The oldest version of the format that has the field.
int versionNeeded(const Field& field) {
  const std::string& name = field.first;
  if (name.ends_with(":=")) return 2;
  if (name == "kinds") return 3;
  if (name.starts_with("space") || name == "thicknesses" || name == "sample units") return 4;
  return name == "measurement frame" ? 5 : 1;
}

}  // namespace

std::vector<Field> describeFields(const Header& header) {
  std::vector<Field> fields = arrayFields(header);
  std::erase_if(fields, [](const Field& field) { return field.second.empty(); });
  for (const std::string& comment : header.comments) fields.emplace_back("#", oneLine(comment));
  for (const auto& [key, value] : header.keyValues) {
    fields.emplace_back(keyName(key), escaped(value));
  }
  return fields;
}

std::string formatLine(const Field& field) {
  const auto& [name, value] = field;
  if (name.ends_with(":=")) return name + value;
  return name + (name == "#" ? " " : ": ") + value;
}

void restoreSpaceName(Header& header) {
  if (header.spaceDimension != 2 || !header.space.empty()) return;
  std::erase_if(header.keyValues, [&](const Field& pair) {
    const bool namesSpace = pair.first == kSpaceKey && needsVersion6(pair.second);
    if (namesSpace) header.space = pair.second;
    return namesSpace;
  });
}

std::string formatLines(const std::vector<Field>& fields) {
  return fields.empty() ? "" : joinEach(fields, "\n", formatLine) + '\n';
}

std::string formatHeader(Header header, const std::vector<Field>& storage) {
  if (needsVersion6(header.space)) {
    header.keyValues.emplace_back(kSpaceKey, std::exchange(header.space, ""));
  }
  std::vector<Field> fields = describeFields(header);
  fields.insert(fields.end(), storage.begin(), storage.end());
  std::ranges::stable_sort(
      fields, {}, [](const Field& field) { return std::ranges::find(kFieldOrder, field.first); });
  int version = 1;
  for (const Field& field : fields) version = std::max(version, versionNeeded(field));
  return fmt::format("NRRD000{}\n# {}\n# {}\n{}", version, kFormatComment, kFormatAddress,
                     formatLines(fields));
}

}  // namespace gput::io
