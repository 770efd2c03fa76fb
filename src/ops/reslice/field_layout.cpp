#include "ops/reslice/field_layout.h"

#include "array/axes/axes.h"
#include "array/geometry/measurement_frame.h"
#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "base/error.h"
#include "ops/reslice/grid.h"

namespace gput::ops {
namespace {

// Other packages store their warps in the same shapes as ITK, with other meanings.
void refuseOtherWarps(const Header& header, const Axes& axes) {
  const std::string intent = valueOfKey(header, kIntentKey).value_or(kVectorIntent);
  if (valueOfKey(header, kIntentNameKey) == "NREG_TRANS") {
    throw Error(
        "it is NiftyReg's, which is in RAS and may hold positions or control points; "
        "`reg_resample` applies it");
  }
  if (axes.channels.empty() && axes.series.size() == 1 && header.axes[axes.series[0]].size == 3) {
    throw Error(
        "it is a plain series of three volumes, as FSL's warps are, and does not say what they "
        "mean; `wb_command -convert-warpfield -from-fnirt FILE INPUT -to-itk itk.nii.gz` converts "
        "FNIRT's");
  }
  if (!axes.channels.empty() && intent != kDisplacementIntent && intent != kVectorIntent) {
    throw Error(
        "its NIfTI intent is {:.12}, not that of vectors (1007) or displacements (1006), so it may "
        "hold positions, as SPM's deformations do; apply it with the program that wrote it",
        intent);
  }
}

ReslicedAxes axesOfField(const Header& header) {
  const Axes axes(header, {.leastSpatialAxes = 3, .listsMayBeChannels = false});
  refuseOtherWarps(header, axes);
  const bool hasVectors = axes.others.size() == 1 && axes.space.size() >= 2 &&
                          header.axes[axes.others[0]].kind.ends_with("vector");
  if (!hasVectors) {
    throw Error("it is {}, and lacks one vector for each voxel; give ANTs' 1Warp.nii.gz, say",
                header.shapeText());
  }
  const int64_t count = header.axes[axes.others[0]].size;
  const bool isFlat = axes.space.size() == 2 || header.axes[axes.space[2]].size == 1;
  if (count != 3 && (count != 2 || !isFlat)) {
    throw Error("its vectors have {} components, not {}", count, isFlat ? "2 or 3" : "3");
  }
  if (!isFloating(header.type)) {
    throw Error("its samples are {}, not float or double; if it is one, `convert -t float` it",
                shortName(header.type));
  }
  return {axes.space, axes.others};
}

}  // namespace

FieldLayout::FieldLayout(Graph& graph, const Array& field) {
  const Header& header = field->header();
  axes = inContext(field->name + " is not a displacement field of ITK's",
                   [&] { return axesOfField(header); });
  const Geometry grid = inContext(field->name, [&] { return gridOf(header, axes.spatial); });
  const auto inMillimetres = [](const std::string& unit) {
    const double ratio = ratioOfUnits(unit, "mm");
    return AffineMap::scaling({ratio, ratio, ratio});
  };
  AffineMap placed = inMillimetres(grid.unit) * grid.toLps;
  toLps = inMillimetres(header.sampleUnits);
  if (header.axes[axes.layers[0]].size == 2) {
    placed.columns[0][2] = placed.columns[1][2] = 0;
    placed.columns[2] = {0, 0, 1};
    if (!placed.isInvertible()) {
      throw Error("{}: a field of two components must lie in the x-y plane", field->name);
    }
    const AffineMap flattening = AffineMap::scaling({1, 1, 0});
    toIndex = flattening * placed.inverse();
    toLps = flattening * toLps;
    // NIfTI's displacements are in RAS, and its reader turns only those of three components.
    if (valueOfKey(header, kIntentKey) == kDisplacementIntent) toLps = grid.fromSpace * toLps;
    return;
  }
  toIndex = placed.inverse();
  if (!grid.isOriented() ||
      (grid.fromSpace * measurementFrameOf(header)).columns == AffineMap{}.columns)
    return;
  if (header.measurementFrame.empty()) {
    graph.note(
        fmt::format("the vectors of {} are taken to be in LPS, as in ITK, although its space is {}",
                    field->name, header.space));
    return;
  }
  toLps = toLps * grid.fromSpace * measurementFrameOf(header);
  graph.note(fmt::format(
      "the vectors of {} are taken in its measurement frame, which ITK would ignore", field->name));
}

}  // namespace gput::ops
