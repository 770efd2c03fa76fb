#include "array/values/value_kind.h"

#include <algorithm>
#include <array>

#include "array/keys/keys.h"
#include "base/words.h"

namespace gput {
namespace {

constexpr std::array kPictureTypes{SampleType::UChar, SampleType::UShort};

std::optional<std::string> representationOf(const Header& header) {
  const auto source = valueOfKey(header, "Segmentation_SourceRepresentation");
  return source ? source : valueOfKey(header, "Segmentation_MasterRepresentation");
}

}  // namespace

bool isLabelMark(std::string_view key, std::string_view value) {
  value = trimmed(value);
  return (key == kValueKindKey && (value == "mask" || value == "labels")) ||
         (key == "modality" && value == "org.mitk.image.multilabel") ||
         (key == "intent_code" && (value == "1002" || value == "1003"));
}

bool isFractionalLabelMap(const Header& header) {
  return representationOf(header) == "Fractional labelmap";
}

ValueKind valueKindOf(const Header& header) {
  if (representationOf(header))
    return isFractionalLabelMap(header) ? ValueKind::Intensity : ValueKind::Labels;
  if (valueOfKey(header, "Segment0_ID") || valueOfKey(header, "Segment0_LabelValue")) {
    return ValueKind::Labels;
  }
  if (valueOfKey(header, kValueKindKey) == "mask") return ValueKind::Mask;
  for (const auto& [key, value] : header.keyValues) {
    if (isLabelMark(key, value)) return ValueKind::Labels;
  }
  for (const Axis& axis : header.axes) {
    const std::string& kind = axis.kind;
    if (kind.starts_with("3D-")) return ValueKind::Tensor;
    if (axis.size == 3 &&
        (kind.ends_with("vector") || kind.ends_with("normal") || kind == "3-gradient")) {
      return ValueKind::Vector;
    }
  }
  return ValueKind::Intensity;
}

void markValues(Header& header, ValueKind kind) {
  if (valueKindOf(header) == kind) return;
  std::erase_if(header.keyValues,
                [](const auto& entry) { return isLabelMark(entry.first, entry.second); });
  if (isLabelMap(header)) return;
  header.keyValues.emplace_back(kValueKindKey, kind == ValueKind::Mask ? "mask" : "labels");
}

void markWidened(Header& header, SampleType from) {
  eraseKey(header, kWidenedKey);
  if (std::ranges::count(kPictureTypes, from) > 0)
    header.keyValues.emplace_back(kWidenedKey, shortName(from));
}

std::optional<SampleType> widenedFrom(const Header& header) {
  for (const SampleType type : kPictureTypes) {
    if (valueOfKey(header, kWidenedKey) == shortName(type)) return type;
  }
  return std::nullopt;
}

}  // namespace gput
