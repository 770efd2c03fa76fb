#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "array/keys/keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "io/formats/nifti/header.h"
#include "io/limits.h"

namespace gput::io {
namespace {

constexpr std::array kColourNames{"Red", "Green", "Blue"};

SegmentStyle styleOf(pugi::xml_node label) {
  SegmentStyle style{.colour = Vector3{}};
  if (const std::string_view name = trimmed(label.text().get()); !name.empty()) style.name = name;
  for (size_t i = 0; i < kColourNames.size() && style.colour; ++i) {
    const double share = toNumber(label.attribute(kColourNames[i]).value()).value_or(-1);
    (*style.colour)[i] = share;
    if (!(share >= 0 && share <= 1)) style.colour.reset();
  }
  return style;
}

void addLabel(pugi::xml_node table, long double value, const SegmentStyle& style) {
  pugi::xml_node label = table.append_child("Label");
  label.append_attribute("Key") = fmt::format("{:.0f}", value).c_str();
  if (const std::optional<Vector3>& colour = style.colour) {
    for (size_t i = 0; i < kColourNames.size(); ++i) {
      label.append_attribute(kColourNames[i]) = fmt::format("{}", (*colour)[i]).c_str();
    }
    label.append_attribute("Alpha") = 1;
  }
  label.text() = style.name.value_or("").c_str();
}

}  // namespace

bool readLabelTables(std::string_view extension, Header& header) {
  if (extension.find("<LabelTable") == std::string_view::npos) return false;
  extension = extension.substr(0, extension.find('\0'));
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(extension.data(), extension.size());
  if (!result) throw Error("its XML is damaged: {}", result.description());
  BySegment<SegmentStyle> styles;
  for (const pugi::xml_node volume : document.document_element().children("VolumeInformation")) {
    for (const pugi::xml_node label : volume.child("LabelTable").children("Label")) {
      const int64_t value = toInteger(label.attribute("Key").value()).value_or(0);
      if (value != 0) styles[{volume.attribute("Index").as_int(), value}] = styleOf(label);
    }
  }
  if (styles.size() > kMaxNamedLabels)
    throw Error("it is over the limit of {} labels", kMaxNamedLabels);
  if (!styles.empty()) setSegments(header, styles);
  return !styles.empty();
}

std::string formatLabelTables(const Header& header) {
  if (!isLabelMap(header) || segmentNames(header).empty()) return {};
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("CaretExtension");
  pugi::xml_node volume;
  for (const auto& [place, style] : segmentStyles(header)) {
    if (volume.empty() || volume.attribute("Index").as_llong() != place.first) {
      volume = root.append_child("VolumeInformation");
      volume.append_attribute("Index") = place.first;
      volume.append_child("LabelTable");
      volume.append_child("VolumeType").text() = "Label";
    }
    addLabel(volume.child("LabelTable"), place.second, style);
  }
  std::ostringstream text;
  document.save(text, "");
  return text.str();
}

}  // namespace gput::io
