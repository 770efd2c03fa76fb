
#include <algorithm>
#include <cmath>

#include "array/teem_names.h"
#include "base/text.h"
#include "base/words.h"
#include "io/formats/nrrd/header_format.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Each take function removes one value from the front of its text.

double takeNumber(std::string_view& text) {
  const std::string_view word = takeWord(text);
  if (const std::optional<double> number = toStoredNumber(word)) return *number;
  throw Error("{} is not a number{}", excerpt(word),
              word.find(',') == kNowhere
                  ? ""
                  : "; write a decimal point, not a decimal comma, and spaces between values");
}

std::string takeQuoted(std::string_view& text) {
  if (!text.starts_with('"')) throw Error("{} must be in double quotes", excerpt(text));
  std::string result;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      text = trimmed(text.substr(i + 1));
      return result;
    }
    if (text.substr(i, 2) == "\\\"") ++i;
    result += text[i];
  }
  throw Error("{} lacks its closing quote", excerpt(text));
}

// Empty for "none", and for the vector of NaNs that some writers put in its place.
std::vector<double> takeVector(std::string_view& text, size_t dimension) {
  const size_t close = text.find(')');
  if (!text.starts_with('(') || close == kNowhere) {
    const std::string_view word = takeWord(text);
    if (lowercase(word) == "none") return {};
    throw Error("{} is neither a vector such as (1,0,0) nor \"none\"", excerpt(word));
  }
  const std::string_view whole = text.substr(0, close + 1);
  text = trimmed(text.substr(whole.size()));
  const auto count = static_cast<size_t>(std::ranges::count(whole, ',')) + 1;
  if (count != dimension) {
    throw Error("{} has {} in a space of dimension {}{}", excerpt(whole),
                counted(static_cast<int64_t>(count), "component"), dimension,
                count > dimension ? "; write a decimal point, not a decimal comma" : "");
  }
  std::vector<double> vector;
  for (const std::string& component : split(whole.substr(1, close - 1), ',')) {
    std::string_view rest = component;
    vector.push_back(takeNumber(rest));
    if (!rest.empty()) throw Error("{} is not a number", excerpt(component));
  }
  if (std::ranges::all_of(vector, [](double x) { return std::isnan(x); })) vector.clear();
  return vector;
}

template <class Value>
Value takeName(std::string_view& text, std::optional<Value> (*find)(std::string_view)) {
  const std::string_view word = takeWord(text);
  if (word == "???" || lowercase(word) == "none") return Value{};
  if (const std::optional<Value> value = find(word)) return *value;
  throw Error("unknown value {}", excerpt(word));
}

// The `count` values of a field, or none when it is absent.
template <class Take>
auto parseValues(const HeaderLines& lines, const std::string& name, size_t count, Take take) {
  std::optional<std::string_view> text = lines.field(name);
  std::vector<decltype(take(*text))> values;
  if (!text) return values;
  inContext(name, [&] {
    const std::string_view whole = *text;
    while (!text->empty() && values.size() < count) values.push_back(take(*text));
    if (values.size() < count || !text->empty()) {
      throw Error("expected {}, but found {}", counted(static_cast<int64_t>(count), "value"),
                  excerpt(whole));
    }
  });
  return values;
}

template <class Value, class Take>
void parsePerAxis(const HeaderLines& lines, const std::string& name, Header& header,
                  Value Axis::*member, Take take) {
  const auto values = parseValues(lines, name, header.axes.size(), take);
  for (size_t i = 0; i < values.size(); ++i) header.axes[i].*member = values[i];
}

double parseScalar(const HeaderLines& lines, const std::string& name) {
  const std::vector<double> values = parseValues(lines, name, 1, takeNumber);
  return values.empty() ? kUnset : values[0];
}

size_t parseDimension(const std::string& name, std::string_view value, size_t most) {
  return static_cast<size_t>(
      inContext(name, [&] { return parseFieldInteger(value, 1, static_cast<int64_t>(most)); }));
}

void parseSpace(const HeaderLines& lines, Header& header) {
  if (const auto name = lines.field("space")) {
    header.space = teem::findSpace(*name).value_or("");
    if (header.space.empty()) throw Error("unknown space {}", excerpt(*name));
    header.spaceDimension = teem::dimensionOfSpace(header.space);
  }
  if (const auto value = lines.field("space dimension")) {
    const size_t dimension = parseDimension("space dimension", *value, teem::kMaxSpaceDimension);
    if (!header.space.empty() && dimension != header.spaceDimension) {
      throw Error("space dimension {} does not match the space {}", dimension, header.space);
    }
    header.spaceDimension = dimension;
  }
}

void parseOrientation(const HeaderLines& lines, Header& header) {
  const size_t dimension = header.spaceDimension;
  for (const char* name :
       {"space directions", "space origin", "space units", "measurement frame"}) {
    if (dimension == 0 && lines.field(name)) {
      throw Error("\"{}\" needs a \"space\" or \"space dimension\" field", name);
    }
  }
  const auto vector = [&](std::string_view& text) { return takeVector(text, dimension); };
  parsePerAxis(lines, "space directions", header, &Axis::direction, vector);
  for (auto& origin : parseValues(lines, "space origin", 1, vector)) {
    header.origin = std::move(origin);
  }
  header.spaceUnits = parseValues(lines, "space units", dimension, takeQuoted);
  header.measurementFrame = parseValues(lines, "measurement frame", dimension, vector);
  if (std::ranges::all_of(header.measurementFrame, &std::vector<double>::empty)) {
    header.measurementFrame.clear();
  }
}

}  // namespace

int64_t parseFieldInteger(std::string_view word, int64_t least, int64_t most) {
  const std::optional<int64_t> number = toInteger(word);
  if (!number || *number < least || *number > most) {
    throw Error("{} is not a whole number from {} to {}", excerpt(word), least, most);
  }
  return *number;
}

Header parseShape(const HeaderLines& lines) {
  const std::string_view typeName = lines.requiredField("type");
  const std::optional<SampleType> type = teem::findType(typeName);
  if (!type) {
    throw Error("type: {} is not one of int8 to int64, uint8 to uint64, float and double",
                excerpt(typeName));
  }
  const size_t dimension = parseDimension("dimension", lines.requiredField("dimension"), kMaxAxes);
  static_cast<void>(lines.requiredField("sizes"));
  Header header =
      makeHeader(*type, parseValues(lines, "sizes", dimension, [](std::string_view& text) {
        return parseFieldInteger(takeWord(text), 1, kMaxSamples);
      }));
  inContext("sizes", [&] { header.checkSampleCount(); });
  return header;
}

Header parseDescription(const HeaderLines& lines, Header shape) {
  Header header = std::move(shape);
  parseSpace(lines, header);
  parseOrientation(lines, header);
  parsePerAxis(lines, "spacings", header, &Axis::spacing, takeNumber);
  parsePerAxis(lines, "thicknesses", header, &Axis::thickness, takeNumber);
  parsePerAxis(lines, "axis mins", header, &Axis::min, takeNumber);
  parsePerAxis(lines, "axis maxs", header, &Axis::max, takeNumber);
  parsePerAxis(lines, "centerings", header, &Axis::centering,
               [](std::string_view& text) { return takeName(text, teem::findCentering); });
  parsePerAxis(lines, "kinds", header, &Axis::kind,
               [](std::string_view& text) { return takeName(text, teem::findKind); });
  parsePerAxis(lines, "labels", header, &Axis::label, takeQuoted);
  parsePerAxis(lines, "units", header, &Axis::unit, takeQuoted);
  header.oldMin = parseScalar(lines, "old min");
  header.oldMax = parseScalar(lines, "old max");
  header.content = lines.field("content").value_or("");
  header.sampleUnits = lines.field("sample units").value_or("");
  header.comments = lines.comments();
  header.keyValues = lines.keyValues();
  restoreSpaceName(header);
  teem::checkConsistency(header);
  return header;
}

}  // namespace gput::io
