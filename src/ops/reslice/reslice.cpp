#include "ops/reslice/reslice.h"

#include <algorithm>

#include "array/geometry/measurement_frame.h"
#include "array/keys/dicom_keys.h"
#include "array/keys/nifti_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/convolve/rounding.h"
#include "ops/rearrange/reshape.h"
#include "ops/reslice/composition.h"
#include "ops/reslice/local_rotation.h"
#include "ops/reslice/reslicer.h"

namespace gput::ops {
namespace {

// Returns the input's header with the grid's axes and space. Fills in `from.layers`, and `to`.
Header onGrid(const Header& input, ReslicedAxes& from, const Header& grid, ReslicedAxes& to) {
  Header output = input;
  output.recordOperation("reslice");
  output.space = grid.space;
  output.spaceDimension = grid.spaceDimension;
  output.origin = grid.origin;
  output.spaceUnits = grid.spaceUnits;
  takeFormKeys(grid, output);
  // It now has every slice of that grid.
  if (isDicomSegmentation(output)) eraseKey(output, kModalityKey);
  output.axes.clear();
  for (size_t axis = 0; axis < input.axes.size(); ++axis) {
    if (std::ranges::count(from.spatial, axis) == 0) {
      from.layers.push_back(axis);
      to.layers.push_back(output.axes.size());
      Axis& layer = output.axes.emplace_back(input.axes[axis]);
      if (layer.direction.empty() || layer.direction.size() == grid.spaceDimension) continue;
      layer.spacing = layer.worldStep();
      layer.direction.clear();
      continue;
    }
    const size_t wanted = axis == from.spatial.back() ? 3 : to.spatial.size() + 1;
    while (to.spatial.size() < std::min(wanted, grid.axes.size())) {
      Axis& added = output.axes.emplace_back(grid.axes[to.spatial.size()]);
      added.kind = input.axes[axis].kind;
      added.forgetFixedKind();
      to.spatial.push_back(output.axes.size() - 1);
    }
  }
  if (output.axes.size() > kMaxAxes) throw Error("the result would have over {} axes", kMaxAxes);
  return output;
}

// Returns the linear map that the measurement frame follows, where no component is changed.
AffineMap mapOfFrame(Graph& graph, const Header& input, const ReslicedAxes& axes,
                     const PointMap& map, const Geometry& own, const Geometry& grid) {
  if (!map.field) return map.linear;
  const auto vectors =
      std::ranges::find(axes.layers, "vector", [&](size_t axis) { return input.axes[axis].kind; });
  if (valueOfKey(input, "modality") == "DWMRI") {
    graph.note(
        "a scan's gradients can follow only one rotation, so they are turned by the one that fits "
        "the field best; for local rotation, reslice its tensors");
  } else if (valueKindOf(input) == ValueKind::Vector && vectors != axes.layers.end() &&
             isFloating(input.type)) {
    graph.note(fmt::format(
        "axis {0} may hold channels, so its numbers are kept; for the field to turn each vector, "
        "begin with `axinfo -a {0} -k 3-vector then`",
        *vectors));
  } else {
    return map.linear;
  }
  return fitLinearMap(graph, map, grid, own);
}

Array resliceInOwnType(Graph& graph, Array input, const ResliceParams& params, Sampler sampler) {
  const Header& header = input->header();
  ReslicedAxes from{Axes(header, params.hints).space};
  ReslicedAxes to;
  const Geometry own = gridOf(header, from.spatial);
  const Geometry& grid = params.grid;
  Header output = onGrid(header, from, grid.header, to);
  output.checkSampleCount();
  const PointMap map = compose(graph, params.transform, grid, millimetresPerUnit(own, grid),
                               header.byteCount() > kNegligibleTable);
  const bool turns = map.field && own.isOriented() && directionAxisOf(header, from);
  if (own.isOriented()) {
    const AffineMap followed =
        turns ? AffineMap{} : mapOfFrame(graph, header, from, map, own, grid);
    turnMeasurementFrame(header, (followed * grid.fromSpace).inverse() * own.fromSpace, output);
  }

  PointMap toInput = map.then(own.toLps.inverse());
  toInput.linear = toInput.linear * grid.toLps;
  const auto node = std::make_shared<Reslicer>(
      header, from, std::move(output), to, toInput,
      Reslicer::Sampling{sampler, params.background, params.slicePositions});
  sampler = node->sampler();
  if (node->missesInput() && !params.mayMiss) {
    graph.note(
        fmt::format("the grid misses the input, so every sample is {:g}", params.background));
  }
  const bool staysMask =
      valueKindOf(header) == ValueKind::Mask && (!blends(sampler) || !isFloating(header.type));
  if (staysMask && std::isfinite(params.background) && params.background != 0 &&
      params.background != 1) {
    node->derivation.makes = ValueKind::Labels;
  }
  const Array result = addReslicer(graph, node, input, toInput);
  if (turns) return turnLocally(graph, result, to, map, grid, params.background);
  // Through a field, a segment may reach anywhere.
  constexpr std::array kReaches{0.501, 1.0, 2.0, 2.5};
  Header narrowed = result->header();
  narrowSegments(
      header, toInput.linear.inverse(),
      params.background == 0 && !map.field ? kReaches[static_cast<size_t>(sampler)] : INFINITY,
      narrowed);
  return narrowed.keyValues == result->header().keyValues ? result
                                                          : withHeader(graph, result, narrowed);
}

}  // namespace

Array reslice(Graph& graph, Array input, const ResliceParams& params) {
  const SampleType from = input->header().type;
  const SampleType to = params.type.value_or(from);
  const Sampler sampler =
      params.sampler.value_or(isLabelMap(input->header()) ? Sampler::Nearest : Sampler::Tent);
  SampleType between = to;
  if (from != to && blends(sampler)) {
    // Called only to throw if the output type cannot hold the background.
    nearestSample(params.background, to, "background");
    between = fitsFloat(from) && fitsFloat(to) ? SampleType::Float : SampleType::Double;
  }
  return roundedTo(graph,
                   resliceInOwnType(graph, roundedTo(graph, input, between), params, sampler), to);
}

}  // namespace gput::ops
