#include "ops/restore/scan_volumes.h"

#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/collect.h"
#include "ops/reduce/project.h"
#include "ops/segment/recognition.h"

namespace gput::ops {
namespace {

// The passes that only look at the samples each take this much of the progress bar, in all.
constexpr int64_t kSurveyProgress = kWholeProgress / 50;

Vector3 spacingsOrOnes(const Geometry& grid) {
  return std::isnan(grid.voxelVolume()) ? Vector3{1, 1, 1} : spacingsOf(grid);
}

std::vector<size_t> axesToRestore(Graph& graph, const Header& header, const AxisHints& hints,
                                  bool isThickestLast) {
  std::vector<size_t> axes = withoutStubs(header, spatialAxesOf(graph, header, hints), 1);
  if (isThickestLast && axes.size() == 3) {
    const Vector3 spacings = spacingsOrOnes(Geometry(header, axes));
    const auto thickest = std::ranges::max_element(spacings);
    if (*thickest > 1.5 * spacings[2]) {
      const auto moved = axes.begin() + (thickest - spacings.begin());
      std::rotate(moved, moved + 1, axes.end());
    }
  }
  return axes;
}

}  // namespace

ScanVolumes::ScanVolumes(Graph& graph, Array scan, const RestoreParams& params, bool isThickestLast)
    : axes(axesToRestore(graph, scan->header(), params.hints, isThickestLast)),
      sizes(sizesAlong(scan->header(), axes)),
      grid(scan->header(), axes),
      spacings(spacingsOrOnes(grid)),
      graph_(graph),
      scan_(scan),
      type_(params.type),
      isForPicture_(params.isForPicture),
      volumes_(graph, scan, axes, {sizes.begin(), sizes.end()}) {}

void ScanVolumes::beginWork() const {
  graph_.setProgress(Range{0, kSurveyProgress});
  if (type_ && isFloating(*type_)) return;
  if (isMaskOrLabels(scan_->header())) {
    throw Error(
        "it is a label map or a mask, not a scan; to take its values as numbers, give -t float");
  }
  if (recogniseCheaply(graph_, scan_) == ValueKind::Labels) {
    throw Error("its samples look like a label map, not a scan; if it is none, give -t float");
  }
}

Array ScanVolumes::arranged(Array other) const {
  return Volumes(graph_, other, axes, {sizes.begin(), sizes.end()}).array();
}

std::vector<double> ScanVolumes::reduced(Array volumes, Measure measure) const {
  for (int axis = 0; axis < 3; ++axis) {
    const auto type = sums(measure) ? std::optional(SampleType::Double) : std::nullopt;
    volumes = project(graph_, volumes, 0, {measure}, type);
  }
  return collect(graph_, volumes);
}

Cast ScanVolumes::castForBrighter() const {
  const Header& scan = scan_->header();
  SampleType type = type_.value_or(floatingFor(scan.type));
  if (!type_ && isForPicture_ && scan.type == SampleType::UChar &&
      std::ranges::count(Axes(scan).roles, AxisRole::Colour) > 0) {
    type = scan.type;
    graph_.note(
        "a photograph keeps its 8 bits, so highlights may be clipped; to keep them, write a TIFF "
        "or NRRD");
  }
  return {.type = type, .overflow = Overflow::Clamps, .rounds = !isFloating(type)};
}

Array ScanVolumes::restore(Array result, std::string_view operation,
                           Derivation::Values values) const {
  const Header& scan = scan_->header();
  Derivation derivation = Derivation::of(scan, values);
  for (const size_t axis : axes) {
    derivation.axes[axis].reach = INFINITY;
    derivation.axes[axis].combines = true;
  }
  Header named{.content = scan.content};
  named.recordOperation(operation);
  const Array restored = volumes_.restore(result, named.content, derivation);
  graph_.setProgress(Range{kSurveyProgress, kWholeProgress});
  if (values == Derivation::Values::Other) return restored;

  Header header = restored->header();
  header.sampleUnits = scan.sampleUnits;
  header.oldMin = scan.oldMin;
  header.oldMax = scan.oldMax;
  if (!type_ && isFloating(header.type) && !isFloating(scan.type)) markWidened(header, scan.type);
  return withHeader(graph_, restored, std::move(header));
}

VolumeShape shapeOf(const Box& box, int64_t volume) {
  VolumeShape shape{.start = static_cast<int32_t>((volume - box[3].begin) * box.stride(3))};
  for (size_t axis = 0; axis < 3; ++axis) shape.size[axis] = static_cast<int32_t>(box[axis].size());
  return shape;
}

Box withMargins(Box box, const std::array<int64_t, 3>& margins, const Box& whole) {
  for (size_t axis = 0; axis < 3; ++axis) {
    box[axis] = {box[axis].begin - margins[axis], box[axis].end + margins[axis]};
  }
  return box.within(whole);
}

}  // namespace gput::ops
