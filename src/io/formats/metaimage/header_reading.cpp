// Turns the fields of a MetaImage into an array's header.

#include <algorithm>

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "array/geometry/measurement_frame.h"
#include "array/keys/keys.h"
#include "array/teem_names.h"
#include "base/words.h"
#include "io/formats/metaimage/extra_fields.h"
#include "io/formats/metaimage/metaimage.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

SampleType parseElementType(std::string_view value) {
  std::string_view name = takeWord(value);
  constexpr std::string_view kArray = "_ARRAY";
  if (name.ends_with(kArray)) name.remove_suffix(kArray.size());
  // These have four bytes on every machine.
  if (name == "MET_LONG") return SampleType::Int;
  if (name == "MET_ULONG") return SampleType::UInt;
  if (name == "MET_ASCII_CHAR" || name == "MET_STRING") return SampleType::Char;
  const auto* const found = std::ranges::find(kElementTypes, name);
  if (found == kElementTypes.end()) {
    throw Error("ElementType: {} is not one of {}", excerpt(name),
                join({kElementTypes.begin(), kElementTypes.end()}, ", "));
  }
  return kSampleTypes.at(found - kElementTypes.begin());
}

size_t dimensionOf(const MetaFields& fields) {
  static_cast<void>(fields.requiredText("NDims"));
  return fields.integers("NDims", 1, 1, kMaxMetaImageAxes)[0];
}

// The grid of the NDims axes. A field that the header lacks is empty.
struct MetaGrid {
  explicit MetaGrid(const MetaFields& fields)
      : dimension(dimensionOf(fields)),
        spatialCount(std::min<size_t>(dimension, 3)),
        spacing(fields.numbers({"ElementSpacing", "ElementSize"}, dimension)),
        origin(fields.numbers({"ImagePosition", "Origin", "Offset", "Position", "ElementOrigin"},
                              dimension)),
        matrix(fields.numbers({"TransformMatrix", "Rotation", "Orientation", "ElementDirection"},
                              dimension * dimension)) {}

  // Returns one coordinate of the step along an axis. Each row of the matrix is an axis.
  [[nodiscard]] double step(size_t axis, size_t coordinate) const {
    const double identity = axis == coordinate ? 1 : 0;
    const double cosine = matrix.empty() ? identity : matrix[axis * dimension + coordinate];
    // Adding zero clears the sign of a zero.
    return cosine * (spacing.empty() ? 1 : spacing[axis]) + 0;
  }

  // True if the axis runs along its own coordinate, and no other axis does.
  [[nodiscard]] bool isSeparate(size_t axis) const {
    for (size_t other = 0; other < dimension; ++other) {
      if (other != axis && (step(axis, other) != 0 || step(other, axis) != 0)) return false;
    }
    return true;
  }

  size_t dimension;
  size_t spatialCount;
  std::vector<double> spacing, origin, matrix;
};

void checkMetaGrid(const MetaGrid& grid) {
  for (size_t axis = 0; axis < grid.dimension; ++axis) {
    if (axis >= grid.spatialCount && !grid.isSeparate(axis)) {
      throw Error("TransformMatrix mixes axis {}, which is not one of space, with others", axis);
    }
    double length = 0;
    for (size_t i = 0; i < grid.dimension; ++i) length = std::hypot(length, grid.step(axis, i));
    if (!std::isfinite(length) || (axis < grid.spatialCount && length == 0)) {
      throw Error(
          "ElementSpacing and TransformMatrix give axis {} a step of {}; correct or remove them",
          axis, length);
    }
  }
}

// A header that states only spacings gives no orientation, as in a NRRD.
bool statesOrientation(const MetaGrid& grid, const Header& header) {
  if (valueOfKey(header, kMetaSpaceKey) != "none") {
    return !grid.origin.empty() || !grid.matrix.empty();
  }
  for (size_t axis = 0; axis < grid.spatialCount; ++axis) {
    if (!grid.isSeparate(axis)) return true;
  }
  return false;
}

// As in the NRRD that ITK makes of it, a picture lies in a plane with no name.
void orientMetaImage(const MetaGrid& grid, const std::string& unit, Header& header) {
  const size_t count = grid.spatialCount;
  header.spaceDimension = count;
  if (count == 3) header.space = "left-posterior-superior";
  header.origin = grid.origin;
  header.origin.resize(count);
  if (!unit.empty()) header.spaceUnits.assign(count, unit);
  for (size_t axis = 0; axis < count; ++axis) {
    Axis& own = header.axes[header.axes.size() - grid.dimension + axis];
    for (size_t i = 0; i < count; ++i) own.direction.push_back(grid.step(axis, i));
  }
  const std::vector<double> numbers =
      toFiniteNumbers(valueOfKey(header, kMetaFrameKey).value_or(""));
  if (numbers.size() != 9) return;
  AffineMap frame;
  for (size_t i = 0; i < numbers.size(); ++i) frame.columns[i / 3][i % 3] = numbers[i];
  setMeasurementFrame(header, frame);
}

// For an axis with no direction: gives it a spacing, and its start if the header states one.
void spaceMetaAxis(const MetaGrid& grid, size_t axis, Header& header) {
  const size_t number = header.axes.size() - grid.dimension + axis;
  const auto stated = [&](const char* name) {
    return valueOfKey(header, metaAxisKey(number, name));
  };
  Axis& own = header.axes[number];
  const double step = grid.step(axis, axis);
  const bool isSeries = axis >= grid.spatialCount;
  // Writers that know no step of a series put 1 there.
  const bool isFiller = isSeries ? !stated("unit") : grid.spacing.empty();
  if (step == 0 || (step == 1 && (isFiller || stated("spacing") == "none"))) return;
  own.spacing = step;
  if (grid.origin.empty() || (grid.origin[axis] == 0 && !stated("centering"))) return;
  const bool isCell = stated("centering") == "cell";
  const double start = grid.origin[axis] - (isCell ? step / 2 : 0);
  const double end = start + step * static_cast<double>(own.size - (isCell ? 0 : 1));
  if (!std::isfinite(end)) return;
  own.centering = isCell ? Centering::Cell : Centering::Node;
  own.min = start;
  own.max = end;
}

// Another program may have kept these keys for an array that they do not fit.
void applyAxisKeys(size_t axis, Header& header) {
  const auto stated = [&](const char* name) { return valueOfKey(header, metaAxisKey(axis, name)); };
  Axis& own = header.axes[axis];
  own.label = stated("label").value_or("");
  own.unit = stated("unit").value_or("");
  const std::optional<std::string> kind = teem::findKind(stated("kind").value_or(""));
  if (!kind) return;
  try {
    teem::checkConsistency({.axes = {{.size = own.size, .kind = *kind}}});
    own.kind = *kind;
  } catch (const Error&) {
    return;
  }
}

void readMetaText(const MetaFields& fields, Header& header) {
  header.keyValues = unescapeMetaFields(fields.others);
  header.content = fields.text("Name").value_or("");
  if (const std::string_view comment = fields.text("Comment").value_or(""); !comment.empty()) {
    header.comments.emplace_back(comment);
  }
  const std::string modality(fields.text("Modality").value_or(""));
  if (!modality.empty() && modality != "MET_MOD_UNKNOWN") setKey(header, "Modality", modality);
}

void warnOfIgnoredFields(const MetaFields& fields, const MetaGrid& grid, Words& warnings) {
  const std::string_view sides = fields.text("AnatomicalOrientation").value_or("");
  // MetaImage names the side at which each axis starts, so RAI is the identity.
  if (grid.matrix.empty() && !std::string_view("RAI").starts_with(sides.substr(0, 3)) &&
      !sides.starts_with('?')) {
    warnings.push_back(fmt::format(
        "AnatomicalOrientation {} is ignored, as in ITK; `geometry --axes` sets an orientation",
        excerpt(sides)));
  }
  const auto differs = [&](const char* name, double usual) {
    return toNumber(fields.text(name).value_or("")).value_or(usual) != usual;
  };
  if (differs("ElementToIntensityFunctionSlope", 1) ||
      differs("ElementToIntensityFunctionOffset", 0)) {
    warnings.emplace_back("ElementToIntensityFunctionSlope and Offset are not applied, as in ITK");
  }
}

}  // namespace

std::string usualKindOfChannels(SampleType type, int64_t count) {
  if (type != SampleType::UChar || count < 3 || count > 4) return "vector";
  return count == 3 ? "RGB-color" : "RGBA-color";
}

Header shapeOfMetaImage(const MetaFields& fields) {
  const size_t dimension = dimensionOf(fields);
  static_cast<void>(fields.requiredText("DimSize"));
  std::vector<int64_t> sizes = fields.integers("DimSize", dimension, 1, kMaxMetaImageSide);
  for (const int64_t count : fields.integers("ElementNumberOfChannels", 1, 1, kMaxMetaImageSide)) {
    if (count > 1) sizes.insert(sizes.begin(), count);
  }
  Header shape = makeHeader(parseElementType(fields.requiredText("ElementType")), sizes);
  inContext("DimSize", [&] { shape.checkSampleCount(); });
  return shape;
}

Header describeMetaImage(const MetaFields& fields, Words& warnings) {
  Header header = shapeOfMetaImage(fields);
  readMetaText(fields, header);
  const MetaGrid grid(fields);
  checkMetaGrid(grid);
  std::string unit(fields.text("DistanceUnits").value_or(""));
  if (inNanometres(unit) == 0) unit.clear();
  const bool isOriented = statesOrientation(grid, header);
  if (isOriented) orientMetaImage(grid, unit, header);
  const size_t first = header.axes.size() - grid.dimension;
  if (first > 0) {
    header.axes[0].kind = usualKindOfChannels(header.type, header.axes[0].size);
    applyAxisKeys(0, header);
  }
  for (size_t axis = 0; axis < grid.dimension; ++axis) {
    Axis& own = header.axes[first + axis];
    const bool isSpace = axis < grid.spatialCount;
    own.kind = isSpace ? "domain" : "list";
    if (!isSpace || !isOriented) spaceMetaAxis(grid, axis, header);
    if (!isSpace) applyAxisKeys(first + axis, header);
    if (isSpace && !std::isnan(own.spacing)) own.unit = unit;
  }
  std::erase_if(header.keyValues, isMetaLayoutKey);
  warnOfIgnoredFields(fields, grid, warnings);
  return header;
}

}  // namespace gput::io
