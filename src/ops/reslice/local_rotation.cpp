#include "ops/reslice/local_rotation.h"

#include "array/geometry/measurement_frame.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"
#include "ops/convolve/rounding.h"
#include "ops/programs.h"
#include "ops/reslice/composition.h"

namespace gput::ops {
namespace {

class ComponentTurner : public Node {
 public:
  ComponentTurner(const Header& input, ReslicedAxes axes, size_t componentAxis, const PointMap& map,
                  const Geometry& grid, double background)
      : axes_(std::move(axes)),
        componentAxis_(componentAxis),
        whole_(axes_.rangesIn(Box::whole(input))),
        displacements_(map.displacements) {
    output = input;
    derivation = Derivation::of(input, Derivation::Values::Blended);
    tilePreferences.wholeAxes = {componentAxis};
    std::erase(axes_.layers, componentAxis);
    AffineMap frame = grid.fromSpace * measurementFrameOf(input);
    if (!frame.isInvertible()) frame = grid.fromSpace;
    displacements_ = displacements_.after(frame.inverse());
    turning_ = {.type = static_cast<int32_t>(input.type),
                .count = static_cast<int32_t>(input.axes[componentAxis].size / 3 * 3),
                .background =
                    input.type == SampleType::Float ? static_cast<float>(background) : background};
    setColumns(turning_.linear, frame.inverse() * map.linear * frame);
    setColumns(turning_.toIndex, grid.toLps.inverse() * frame);
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize /*size*/) const override {
    Part part{{{0, outputBox}}};
    displacements_.addNeeds(1, withNeighbours(outputBox), part);
    return {1, [part](int64_t) { return part; }};
  }

  [[nodiscard]] double effort(const Box& /*outputBox*/) const override { return 15; }

  // A launch takes one position of each further axis.
  void run(gpu::Device& device, const Work& work) override {
    const Box& box = work.output.box;
    const Ranges3 voxels = axes_.rangesIn(box);
    const Ranges3 around = withNeighbours(box);
    Turning turning = turning_;
    axes_.measure(box, turning.size, turning.stride);
    turning.componentStride = static_cast<int32_t>(box.stride(componentAxis_));
    for (size_t i = 0; i < 3; ++i) {
      turning.before[i] = static_cast<int32_t>(voxels[i].begin - around[i].begin);
      turning.after[i] = static_cast<int32_t>(around[i].end - voxels[i].end);
    }
    // A masked tensor begins with Teem's confidence, which is copied.
    const int64_t skipped = box[componentAxis_].size() - turning.count;
    if (skipped > 0) {
      device.copy(work.inputs[0].buffer, work.output.buffer, {box.count() * sizeOf(output.type)});
    }
    int64_t launches = 1;
    for (const size_t axis : axes_.layers) launches *= box[axis].size();
    for (int64_t launch = 0; launch < launches; ++launch) {
      int64_t start = skipped * turning.componentStride;
      for (int64_t rest = launch; const size_t axis : axes_.layers) {
        start += rest % box[axis].size() * box.stride(axis);
        rest /= box[axis].size();
      }
      turning.start = static_cast<int32_t>(start);
      std::vector<gpu::Argument> arguments{work.inputs[0].buffer};
      displacements_.addArguments(work.inputs.subspan(1), voxels, arguments);
      arguments.insert(arguments.end(), {turning, work.output.buffer});
      device.launch(fieldsProgram(), "turnComponents",
                    gpu::Samples{voxels[0].size(), voxels[1].size(), voxels[2].size()}, arguments);
    }
  }

 private:
  [[nodiscard]] Ranges3 withNeighbours(const Box& box) const {
    Ranges3 voxels = axes_.rangesIn(box);
    for (size_t i = 0; i < 3; ++i)
      voxels[i] = Range{voxels[i].begin - 1, voxels[i].end + 1}.within(whole_[i]);
    return voxels;
  }

  ReslicedAxes axes_;  // its layers lack the components
  size_t componentAxis_;
  Ranges3 whole_;
  Displacements displacements_;
  Turning turning_{};
};

}  // namespace

std::optional<size_t> directionAxisOf(const Header& header, const ReslicedAxes& axes) {
  if (valueOfKey(header, "modality") == "DWMRI" || isMaskOrLabels(header)) return std::nullopt;
  const bool isOfDisplacements = valueOfKey(header, kIntentKey) == kDisplacementIntent;
  for (const size_t number : axes.layers) {
    const Axis& axis = header.axes[number];
    const ValueKind kind = valueKindOf({.axes = {axis}});
    if (kind == ValueKind::Vector && (axis.kind != "vector" || isOfDisplacements)) return number;
    // A mask adds one component to the six or nine.
    const bool hasEntries = axis.size >= 6 && axis.size <= 10 && axis.size != 8;
    if (kind == ValueKind::Tensor && hasEntries) return number;
  }
  return std::nullopt;
}

Array turnLocally(Graph& graph, Array resliced, const ReslicedAxes& axes, const PointMap& map,
                  const Geometry& grid, double background) {
  const std::optional<size_t> axis = directionAxisOf(resliced->header(), axes);
  if (!axis) return resliced;
  const SampleType type = resliced->header().type;
  const Array floating =
      roundedTo(graph, resliced, fitsFloat(type) ? SampleType::Float : SampleType::Double);
  const auto node =
      std::make_shared<ComponentTurner>(floating->header(), axes, *axis, map, grid, background);
  return roundedTo(graph, graph.add(node, std::array{floating, map.field}), type);
}

AffineMap fitLinearMap(Graph& graph, const PointMap& map, const Geometry& grid,
                       const Geometry& input) {
  constexpr int64_t kPointsOnAxis = 24;
  const AffineMap toInput = input.toLps.inverse();
  std::vector<std::pair<Vector3, Vector3>> samples = sampleDisplacements(graph, map, kPointsOnAxis);
  std::erase_if(samples, [&](const auto& sample) {
    const Vector3 at =
        toInput.ofPoint((map.linear * grid.toLps).ofPoint(sample.first) + sample.second);
    const auto isInside = [&](size_t i) { return at[i] >= -0.5 && at[i] < input.sizes()[i] - 0.5; };
    return !isInside(0) || !isInside(1) || !isInside(2);
  });
  Vector3 centre{};
  for (const auto& sample : samples)
    centre = centre + 1 / static_cast<double>(samples.size()) * sample.first;
  // Along an axis on which the points do not spread, this makes the field's slope 0.
  constexpr double kRidge = 1e-6;
  AffineMap spread = AffineMap::scaling({kRidge, kRidge, kRidge});
  AffineMap covariance = AffineMap::scaling({0, 0, 0});
  for (const auto& [index, displacement] : samples) {
    const Vector3 away = index - centre;
    for (size_t i = 0; i < 3; ++i) {
      spread.columns[i] = spread.columns[i] + away[i] * away;
      covariance.columns[i] = covariance.columns[i] + away[i] * displacement;
    }
  }
  AffineMap fitted = covariance * spread.inverse() * grid.toLps.inverse();
  for (size_t i = 0; i < 3; ++i) fitted.columns[i] = fitted.columns[i] + map.linear.columns[i];
  return fitted.isInvertible() ? fitted : map.linear;
}

}  // namespace gput::ops
