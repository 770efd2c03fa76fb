#include "io/formats/zarr/own_attribute.h"

#include "array/geometry/geometry.h"
#include "array/keys/keys.h"
#include "array/teem_names.h"
#include "array/values/value_kind.h"

namespace gput::io::zarr {
namespace {

constexpr const char* kAttributeName = "gput";
constexpr std::array kFlagKeys{kReorderedKey, kUnknownSpaceKey};

}  // namespace

OwnAttribute::OwnAttribute(const Header& header, const StoredAxes& stored)
    : channelKind(stored.channels().kind) {
  if (valueKindOf(header) == ValueKind::Mask) values = "mask";
  if (isLabelMap(header) && isFloating(header.type)) values = "labels";
  if (!stored.axes[0].coordinate) return;
  std::ranges::copy_if(kFlagKeys, std::back_inserter(flags),
                       [&](const char* key) { return valueOfKey(header, key).has_value(); });
  space = header.space.substr(0, header.space.find("-time"));
  for (const StoredAxis& axis : stored.axes) {
    if (axis.coordinate) coordinates.push_back(*axis.coordinate);
  }
  const Vector3 shift = Geometry(header).toSpace.shift;
  origin.assign(shift.begin(), shift.begin() + (header.spaceDimension < 3 ? 2 : 3));
}

OwnAttribute::OwnAttribute(const Json& attributes) {
  const Json& own = memberOf(attributes, kAttributeName);
  if (isLabelMark(kValueKindKey, textIn(own, "values"))) values = textIn(own, "values");
  channelKind = textIn(own, "channel_kind");
  std::ranges::copy_if(kFlagKeys, std::back_inserter(flags), [&](const char* key) {
    return std::ranges::count(listIn(own, "flags"), Json(key)) > 0;
  });
  for (const Json& number : listIn(own, "origin")) {
    if (number.is_number() && origin.size() < 3) origin.push_back(number.get<double>());
  }
  for (const Json& number : listIn(own, "coordinates")) {
    if (number.is_number_unsigned() && number.get<size_t>() < origin.size())
      coordinates.push_back(number.get<size_t>());
  }
  const std::optional<std::string> name = teem::findSpace(textIn(own, "space"));
  if (name && teem::dimensionOfSpace(*name) == origin.size()) space = *name;
}

void OwnAttribute::addTo(Json& attributes) const {
  const auto add = [&](const char* key, const auto& value) {
    if (!value.empty()) attributes[kAttributeName][key] = value;
  };
  add("values", values);
  add("channel_kind", channelKind);
  add("space", space);
  add("coordinates", coordinates);
  add("origin", origin);
  add("flags", flags);
}

}  // namespace gput::io::zarr
