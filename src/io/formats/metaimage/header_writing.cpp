// Turns an array's header into the fields of a MetaImage.

#include <fmt/ranges.h>

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "array/geometry/measurement_frame.h"
#include "array/keys/gradients.h"
#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"
#include "io/formats/metaimage/extra_fields.h"
#include "io/formats/metaimage/metaimage.h"
#include "io/limits.h"

namespace gput::io {
namespace {

// Assigns an array's axes to the channels and the NDims axes of a MetaImage.
struct MetaPlaces {
  explicit MetaPlaces(const Header& header)
      : parts(header, {.leastSpatialAxes = 3}), grid(header, parts.space) {
    // ITK ignores DistanceUnits, and its programs work in millimetres.
    const double scale = ratioOfUnits(grid.unit, "mm");
    toLps = AffineMap::scaling({scale, scale, scale}) * grid.toLps;
    std::vector<size_t> rest = parts.series;
    for (const size_t axis : parts.channels) {
      if (channels || header.axes[axis].size == 1) {
        rest.push_back(axis);
      } else {
        channels = axis;
      }
    }
    axes.assign(parts.space.begin(), parts.space.end());
    // A slice that leaves the plane z = 0 is a volume one voxel thick.
    bool needsVolume = !rest.empty();
    for (size_t i = axes.size(); i < 3 && grid.isOriented(); ++i) {
      needsVolume |= toLps.shift[i] != 0;
      for (size_t axis = 0; axis < axes.size(); ++axis) needsVolume |= toLps.columns[axis][i] != 0;
    }
    axes.resize(needsVolume ? 3 : std::max<size_t>(axes.size(), 1));
    axes.insert(axes.end(), rest.begin(), rest.end());
  }

  // Returns the number that one of the NDims axes has when the file is read.
  [[nodiscard]] size_t numberInFile(size_t place) const { return place + (channels ? 1 : 0); }

  Axes parts;
  Geometry grid;
  AffineMap toLps;  // from voxel indices, in mm if the unit is known
  std::optional<size_t> channels;
  std::vector<std::optional<size_t>> axes;  // empty where an axis of size 1 fills a place
};

// ITK takes vectors and tensors to be in LPS. The plain kind "vector" may be three stains, so it is
// left as it is.
std::optional<ComponentMap> metaComponentMap(const Header& header, const MetaPlaces& places) {
  if (!places.channels || valueOfKey(header, "modality") == "DWMRI") return std::nullopt;
  const size_t axis = *places.channels;
  const Axis& components = header.axes[axis];
  const AffineMap toLps = componentsToLps(header);
  if (toLps == AffineMap{}) return std::nullopt;
  if (components.kind == "3D-symmetric-matrix") return ComponentMap::ofTensors(axis, toLps);
  const bool isDirection = valueKindOf(header) == ValueKind::Vector && components.size == 3 &&
                           components.kind != "vector" && !header.measurementFrame.empty();
  return isDirection ? std::optional(ComponentMap::ofVectors(axis, toLps)) : std::nullopt;
}

std::string numberList(std::vector<double> numbers) {
  // Adding zero clears the sign of a zero.
  for (double& number : numbers) number += 0;
  return fmt::format("{}", fmt::join(numbers, " "));
}

// Gradients are restated in LPS, which is what other programs will assume. Components that keep
// another frame get a key that states it.
void restateDirections(const Header& header, const MetaPlaces& places, Header& keys) {
  const AffineMap toLps = componentsToLps(header);
  if (toLps == AffineMap{} || metaComponentMap(header, places)) return;
  const std::optional<std::vector<Gradient>> gradients = gradientsOf(header);
  if (gradients && valueOfKey(header, "DWMRI_gradient_0000")) return setGradients(keys, *gradients);
  const ValueKind kind = valueKindOf(header);
  // The plain kind may be a displacement field of ITK's, which is in LPS whatever its space.
  const bool isDirection =
      kind == ValueKind::Vector && std::ranges::count(header.axes, "vector", &Axis::kind) == 0;
  if (header.measurementFrame.empty() && valueOfKey(header, "modality") != "DWMRI" &&
      !isDirection && kind != ValueKind::Tensor) {
    return;
  }
  std::vector<double> numbers;
  for (const Vector3& column : toLps.columns)
    numbers.insert(numbers.end(), column.begin(), column.end());
  keys.keyValues.emplace_back(kMetaFrameKey, numberList(numbers));
}

// 3D Slicer's keys for a sequence name its axis by number.
void renumberSequenceKeys(const MetaPlaces& places, Header& keys) {
  for (auto& entry : keys.keyValues) {
    for (size_t place = 3; place < places.axes.size() && entry.first.starts_with("axis ");
         ++place) {
      const std::string prefix = fmt::format("axis {} ", places.axes[place].value_or(0));
      if (!entry.first.starts_with(prefix)) continue;
      entry.first.replace(0, prefix.size(), fmt::format("axis {} ", places.numberInFile(place)));
      break;
    }
  }
}

// For the channels or a series, where the reader would otherwise assume `usualKind`.
void addAxisKeys(const Axis& axis, size_t number, const std::string& usualKind, Header& keys) {
  const bool saysMore = axis.kind != usualKind && axis.kind != "domain" && axis.kind != "space";
  for (const auto& [name, value] : {Field("kind", saysMore ? axis.kind : ""),
                                    Field("label", axis.label), Field("unit", axis.unit)}) {
    if (!value.empty()) keys.keyValues.emplace_back(metaAxisKey(number, name), value);
  }
}

// Returns the spacing, and the orientation and origin unless they would state more than is known.
std::vector<Field> metaGridFields(const Header& header, const MetaPlaces& places, Header& keys) {
  const size_t count = places.axes.size();
  std::vector<double> matrix(count * count);
  std::vector<double> spacing(count, 1);
  std::vector<double> origin(count);
  const bool isOriented = places.grid.isOriented();
  bool hasStart = false;
  for (size_t place = 0; place < count; ++place) {
    const std::optional<size_t> axis = places.axes[place];
    matrix[place * count + place] = 1;
    if (place < 3 && isOriented) {
      const Vector3& step = places.toLps.columns[place];
      spacing[place] = length(step);
      origin[place] = places.toLps.shift[place];
      for (size_t i = 0; i < std::min<size_t>(3, count); ++i) {
        matrix[place * count + i] = step[i] / spacing[place];
      }
      continue;
    }
    const Axis own = axis ? header.axes[*axis] : Axis();
    const size_t number = places.numberInFile(place);
    if (!std::isnormal(own.worldStep())) {
      if (place < 3 || !own.unit.empty())
        keys.keyValues.emplace_back(metaAxisKey(number, "spacing"), "none");
      continue;
    }
    const AffineMap& spatial = places.toLps;
    spacing[place] = place < 3 ? length(spatial.columns[place]) : own.worldStep();
    if (own.isReversed()) matrix[place * count + place] = -1;
    if (!std::isfinite(std::abs(own.min) + spacing[place])) continue;
    hasStart = true;
    const bool isNode = own.centering == Centering::Node;
    const double margin = isNode ? 0 : matrix[place * count + place] * spacing[place] / 2;
    origin[place] = place < 3 ? spatial.shift[place] : own.min + margin;
    keys.keyValues.emplace_back(metaAxisKey(number, "centering"), isNode ? "node" : "cell");
  }
  const bool isReversed = std::ranges::min(matrix) < 0;
  std::vector<Field> fields;
  if (isOriented || isReversed) fields.emplace_back("TransformMatrix", numberList(matrix));
  if (isOriented || hasStart) fields.emplace_back("Offset", numberList(origin));
  if (!isOriented && !fields.empty()) keys.keyValues.emplace_back(kMetaSpaceKey, "none");
  if (inNanometres(places.grid.unit) > 0 &&
      (!places.grid.namesSides() || count < 3 || !header.spaceUnits.empty())) {
    fields.emplace_back("DistanceUnits", "mm");
  }
  fields.emplace_back("ElementSpacing", numberList(spacing));
  return fields;
}

}  // namespace

Adaptation adaptToMetaImage(const Header& header, const Policies& /*policies*/) {
  const MetaPlaces places(header);
  const auto isTooLong = [](const Axis& axis) { return axis.size > kMaxMetaImageSide; };
  if (places.axes.size() > kMaxMetaImageAxes || std::ranges::any_of(header.axes, isTooLong)) {
    return {.refusal = fmt::format(
                "MetaImage holds channels and {} axes of up to {} samples, not {}; write a .nrrd",
                kMaxMetaImageAxes, kMaxMetaImageSide, header.shapeText())};
  }
  if (!places.toLps.isInvertible()) {
    return {.refusal =
                "MetaImage cannot hold axes that span no volume; `geometry --axes` sets new ones"};
  }
  Adaptation needs{.components = metaComponentMap(header, places)};
  if (places.channels) needs.axisOrder.push_back(*places.channels);
  for (const std::optional<size_t>& axis : places.axes) {
    if (axis) needs.axisOrder.push_back(*axis);
  }
  return needs;
}

std::vector<Field> metaFieldsOf(const Header& header) {
  const MetaPlaces places(header);
  Header keys{.keyValues = header.keyValues};
  std::erase_if(keys.keyValues, isMetaLayoutKey);
  // That key's numbers are in the array's own unit.
  if (places.toLps != places.grid.toLps) eraseKey(keys, kQformKey);
  restateDirections(header, places, keys);
  renumberSequenceKeys(places, keys);
  std::vector<Field> fields = metaGridFields(header, places, keys);
  fields.insert(fields.begin(),
                {{"ObjectType", "Image"}, {"NDims", std::to_string(places.axes.size())}});
  Words sizes;
  for (size_t place = 0; place < places.axes.size(); ++place) {
    const std::optional<size_t> axis = places.axes[place];
    sizes.push_back(std::to_string(axis ? header.axes[*axis].size : 1));
    if (axis && place >= 3)
      addAxisKeys(header.axes[*axis], places.numberInFile(place), "list", keys);
  }
  fields.emplace_back("DimSize", join(sizes, " "));
  if (places.channels) {
    const Axis& channels = header.axes[*places.channels];
    fields.emplace_back("ElementNumberOfChannels", std::to_string(channels.size));
    addAxisKeys(channels, 0, usualKindOfChannels(header.type, channels.size), keys);
  }
  fields.emplace_back("ElementType", kElementTypes.at(static_cast<size_t>(header.type)));
  std::ranges::move(escapeMetaFields(keys.keyValues), std::back_inserter(fields));
  return fields;
}

}  // namespace gput::io
