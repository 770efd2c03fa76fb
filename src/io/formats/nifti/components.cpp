#include "io/formats/nifti/components.h"

#include <fmt/ranges.h>

#include "array/axes/axes.h"
#include "array/geometry/measurement_frame.h"
#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"

namespace gput::io {
namespace {

constexpr std::string_view kFrameComment = "Measurement frame, as three columns in RAS: ";
constexpr const char* kTensorKind = "3D-symmetric-matrix";
constexpr const char* kMaskedTensorKind = "3D-masked-symmetric-matrix";
constexpr const char* kPlanarTensorKind = "2D-symmetric-matrix";

AffineMap betweenLpsAndRas() { return AffineMap::scaling({-1, -1, 1}); }

// The two triangles differ only in whether xz or yy comes first.
void swapTriangle(ComponentMap& map) { std::swap(map.weights[2], map.weights[3]); }

std::optional<size_t> componentAxisOf(const Header& header) {
  const std::vector<size_t> channels = Axes(header, {3, std::nullopt, false}).channels;
  return channels.size() == 1 && valueOfKey(header, "modality") != "DWMRI"
             ? std::optional(channels[0])
             : std::nullopt;
}

// What the fifth axis is to hold.
enum class Components {
  Tensor,
  Displacement,
  Direction,  // vectors in space, with a frame of their own
  Other,      // these may be stains or modalities, which ITK also calls a vector, so none is mixed
};

Components componentsOf(const Header& header) {
  const std::optional<size_t> axis = componentAxisOf(header);
  if (!axis) return Components::Other;
  const Axis& components = header.axes[*axis];
  if (components.kind == kTensorKind || components.kind == kMaskedTensorKind) {
    return Components::Tensor;
  }
  if (valueKindOf(header) != ValueKind::Vector || !Geometry(header).isOriented()) {
    return Components::Other;
  }
  if (valueOfKey(header, kIntentKey) == std::to_string(NIFTI_INTENT_DISPVECT)) {
    return Components::Displacement;
  }
  return components.kind != "vector" && !header.measurementFrame.empty() ? Components::Direction
                                                                         : Components::Other;
}

// The header's space is RAS, if it has one.
void setFrameInLps(Header& header, const AffineMap& toLps) {
  const AffineMap frame = betweenLpsAndRas() * toLps;
  header.measurementFrame.clear();
  if (frame != AffineMap{}) setMeasurementFrame(header, frame);
}

}  // namespace

void readComponents(const NiftiFields& fields, size_t axis, SampleBlock& block) {
  Header& header = block.header;
  Axis& components = header.axes[axis];
  if (fields.intent_code == NIFTI_INTENT_SYMMATRIX &&
      (components.size == 3 || components.size == 6)) {
    components.kind = components.size == 6 ? kTensorKind : kPlanarTensorKind;
    eraseKey(header, kIntentKey);
    eraseKey(header, "intent_p1");
    if (components.size == 3) return;
    setFrameInLps(header, voxelFrameOf(Geometry(header)));
    swapTriangle(block.components.emplace(ComponentMap::ofTensors(axis, {})));
  } else if (components.size == 3 && !header.space.empty()) {
    // ITK too turns only a field of floats.
    const bool turns = fields.intent_code == NIFTI_INTENT_DISPVECT && isFloating(header.type);
    if (turns) block.components = ComponentMap::ofVectors(axis, betweenLpsAndRas());
    if (turns || (fields.intent_code == NIFTI_INTENT_VECTOR && !isMaskOrLabels(header))) {
      setFrameInLps(header, {});
    }
  }
}

std::optional<ComponentMap> niftiComponentMap(const Header& header) {
  const Components components = componentsOf(header);
  if (components == Components::Other) return std::nullopt;
  const size_t axis = componentAxisOf(header).value_or(0);
  const AffineMap toLps = componentsToLps(header);
  ComponentMap map;
  if (components == Components::Tensor) {
    map = ComponentMap::ofTensors(axis, voxelFrameOf(Geometry(header)).transposed() * toLps);
    swapTriangle(map);
    map.hasConfidence = header.axes[axis].kind == kMaskedTensorKind;
  } else {
    const bool isInRas = components == Components::Displacement;
    map = ComponentMap::ofVectors(axis, isInRas ? betweenLpsAndRas() * toLps : toLps);
  }
  return map.changesNothing() ? std::nullopt : std::optional(map);
}

void writeIntentOfComponents(const Header& header, NiftiFields& fields) {
  const std::optional<size_t> axis = componentAxisOf(header);
  const bool isPlanar = axis && header.axes[*axis].kind == kPlanarTensorKind;
  if (!isPlanar && componentsOf(header) != Components::Tensor) return;
  fields.intent_code = NIFTI_INTENT_SYMMATRIX;
  fields.intent_p1 = isPlanar ? 2 : 3;
}

std::string frameComment(const Header& header) {
  const ValueKind kind = valueKindOf(header);
  if ((kind != ValueKind::Vector && kind != ValueKind::Tensor) || !componentAxisOf(header) ||
      componentsOf(header) != Components::Other || !Geometry(header).isOriented()) {
    return {};
  }
  const AffineMap toLps = componentsToLps(header);
  // The plain kind may be a displacement field of ITK's, which is in LPS whatever its space.
  const bool hasIntent = valueOfKey(header, kIntentKey).has_value();
  const bool isPlain = header.axes[*componentAxisOf(header)].kind == "vector";
  const bool isImplied = (!hasIntent && toLps == AffineMap{}) ||
                         ((hasIntent || isPlain) && header.measurementFrame.empty());
  if (isImplied) return {};
  std::vector<double> numbers;
  for (const Vector3& column : (betweenLpsAndRas() * toLps).columns) {
    for (const double entry : column) numbers.push_back(entry + 0);
  }
  return fmt::format("{}{}", kFrameComment, fmt::join(numbers, " "));
}

bool readFrameComment(std::string_view comment, Header& header) {
  if (!comment.starts_with(kFrameComment)) return false;
  comment = comment.substr(0, comment.find('\0')).substr(kFrameComment.size());
  const std::vector<double> numbers = toFiniteNumbers(comment);
  if (numbers.size() != 9) return false;
  AffineMap frame;
  for (size_t i = 0; i < numbers.size(); ++i) frame.columns[i / 3][i % 3] = numbers[i];
  // Another program may have kept the comment for other samples.
  if (componentAxisOf(header) && componentsOf(header) == Components::Other) {
    setFrameInLps(header, betweenLpsAndRas() * frame);
  }
  return true;
}

}  // namespace gput::io
