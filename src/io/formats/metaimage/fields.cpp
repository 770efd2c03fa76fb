#include "io/formats/metaimage/fields.h"

#include <algorithm>

#include "base/words.h"
#include "io/file/line_reader.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Names that nobody would choose for a field of their own, in whatever letter case.
constexpr std::array kCompoundNames = std::to_array<std::string_view>(
    {"ObjectType", "NDims", "DimSize", "ElementType", "ElementNumberOfChannels", "ElementDataFile",
     "ElementSpacing", "ElementSize", "TransformMatrix", "ElementDirection", "ImagePosition",
     "ElementOrigin", "DistanceUnits", "BinaryData", "BinaryDataByteOrderMSB",
     "ElementByteOrderMSB", "CompressedData", "HeaderSize"});

constexpr std::array kOtherMetaNames =
    std::to_array<std::string_view>({"Offset",
                                     "Origin",
                                     "Position",
                                     "Rotation",
                                     "Orientation",
                                     "AnatomicalOrientation",
                                     "CenterOfRotation",
                                     "CompressedDataSize",
                                     "ObjectSubType",
                                     "Comment",
                                     "Name",
                                     "ID",
                                     "ParentID",
                                     "AcquisitionDate",
                                     "Color",
                                     "Modality",
                                     "SequenceID",
                                     "ElementMin",
                                     "ElementMax",
                                     "ElementNBits",
                                     "ElementToIntensityFunctionSlope",
                                     "ElementToIntensityFunctionOffset"});

// Returns the format's spelling of such a name.
std::optional<std::string_view> compoundNameLike(std::string_view name) {
  for (const std::string_view known : kCompoundNames) {
    if (known.size() == name.size() && lowercase(known) == lowercase(name)) return known;
  }
  return std::nullopt;
}

// ITK takes a colon for the equals sign, and skips any run of them.
std::optional<Field> splitMetaLine(std::string_view line) {
  const size_t sign = line.find_first_of("=:");
  if (sign == kNowhere || line.find('\0') != kNowhere) return std::nullopt;
  const size_t value = std::min(line.find_first_not_of("=: \t", sign), line.size());
  return Field(trimmed(line.substr(0, sign)), trimmed(line.substr(value)));
}

bool isMetaComment(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//");
}

void addMetaLine(std::string_view line, MetaFields& fields) {
  const std::optional<Field> field = splitMetaLine(line);
  if (!field) {
    throw Error("{} is not \"Name = value\"; is the header cut short, or ElementDataFile missing?",
                excerpt(line));
  }
  const auto& [name, value] = *field;
  if (!isReservedMetaName(name)) {
    if (!name.empty()) fields.others.push_back(*field);
    return;
  }
  if (const std::string_view known = compoundNameLike(name).value_or(name); known != name) {
    throw Error("{} must be spelled {}", name, known);
  }
  if (fields.text("ElementDataFile") && fields.warnings.empty()) {
    fields.warnings.push_back(
        fmt::format("{} follows ElementDataFile, where gput reads it but ITK does not", name));
  }
  std::string& kept = fields.standard.try_emplace(name, value).first->second;
  if (kept == value) return;
  if (name != "Comment") throw Error("{} is given twice, with different values", name);
  kept += " " + value;
}

const char* firstPresent(const MetaFields& fields, MetaFields::Synonyms names) {
  const auto* const found =
      std::ranges::find_if(names, [&](const char* name) { return fields.text(name).has_value(); });
  return found == names.end() ? nullptr : *found;
}

}  // namespace

MetaFields::MetaFields(BufferedSource& input) {
  LineReader reader(input);
  while (!hasLocalData()) {
    const std::optional<std::string> whole = reader.next();
    if (!whole) break;
    const std::string_view line = trimmed(*whole);
    if (listsDataFiles()) {
      if (!line.empty()) listedFiles.emplace_back(line);
    } else if (!isMetaComment(line) && (!text("ElementDataFile") || splitMetaLine(line))) {
      inContext(fmt::format("line {}", reader.lineCount()), [&] { addMetaLine(line, *this); });
    }
    if (const std::string_view type = text("ObjectType").value_or("Image");
        lowercase(type) != "image") {
      throw Error("this MetaIO file holds a {}, not an Image", excerpt(type));
    }
  }
  byteCount = static_cast<int64_t>(reader.byteCount());
}

std::optional<std::string_view> MetaFields::text(const std::string& name) const {
  const auto found = standard.find(name);
  return found == standard.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::string_view MetaFields::requiredText(const std::string& name) const {
  const std::string_view value = text(name).value_or("");
  if (value.empty()) throw Error("the header has no {}", name);
  return value;
}

std::optional<bool> MetaFields::flag(Synonyms names) const {
  const char* const name = firstPresent(*this, names);
  if (name == nullptr) return std::nullopt;
  const std::string& value = standard.at(name);
  if (value.find_first_of("Tt1") == 0) return true;
  if (value.find_first_of("Ff0") == 0) return false;
  throw Error("{}: {} is neither True nor False", name, excerpt(value));
}

std::vector<double> MetaFields::numbers(Synonyms names, size_t count) const {
  const char* const name = firstPresent(*this, names);
  if (name == nullptr) return {};
  const std::string_view whole = standard.at(name);
  std::string_view rest = whole;
  std::vector<double> values;
  for (std::optional<double> value; (value = toNumber(takeWord(rest))) && std::isfinite(*value);) {
    values.push_back(*value);
  }
  // A vector may be too long, as in ITK, but a matrix that is would be read along the wrong rows.
  const bool isMatrix = std::string_view(*names.begin()) == "TransformMatrix";
  if (values.size() < count || (isMatrix && values.size() > count)) {
    throw Error("{}: expected {}, but found {}{}", name,
                counted(static_cast<int64_t>(count), "number"), excerpt(whole),
                whole.find(',') == kNowhere
                    ? ""
                    : "; write a decimal point, not a decimal comma, and spaces between values");
  }
  values.resize(count);
  return values;
}

std::vector<int64_t> MetaFields::integers(const char* name, size_t count, int64_t least,
                                          int64_t most) const {
  std::vector<int64_t> values;
  for (const double value : numbers({name}, count)) {
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      throw Error("{}: {} is not a whole number from {} to {}", name, value, least, most);
    }
    values.push_back(static_cast<int64_t>(value));
  }
  return values;
}

bool MetaFields::hasLocalData() const {
  const std::string_view value = text("ElementDataFile").value_or("");
  return value == "LOCAL" || value == "Local" || value == "local";
}

bool MetaFields::listsDataFiles() const {
  std::string_view value = text("ElementDataFile").value_or("");
  return takeWord(value) == "LIST" && value.size() <= std::string_view("10D").size();
}

bool isReservedMetaName(std::string_view name) {
  return compoundNameLike(name) || std::ranges::count(kOtherMetaNames, name) > 0;
}

// The fields may come in any order. ITK looks this far for NDims.
bool startsLikeMetaImage(BufferedSource& input) {
  constexpr size_t kSearched = 8000;
  std::string_view text = withoutByteOrderMark(input.peekText(kSearched).substr(0, kSearched));
  text = text.substr(0, text.find('\0'));
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    const std::optional<Field> field = splitMetaLine(text.substr(0, end));
    const std::string name = field ? lowercase(field->first) : "";
    if (name == "ndims" || name == "objecttype") return true;
    text.remove_prefix(end);
  }
  return false;
}

}  // namespace gput::io
