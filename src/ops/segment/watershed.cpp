#include "ops/segment/watershed.h"

#include "base/error.h"
#include "ops/rearrange/alignment.h"
#include "ops/rearrange/reshape.h"
#include "ops/reduce/project.h"
#include "ops/segment/flood.h"
#include "ops/segment/volumes.h"

namespace gput::ops {
namespace {

// The axis along which a label map has several layers, unless those are the model's channels.
std::optional<size_t> layerAxisOf(Array labels, const Header& model) {
  const Header& header = labels->header();
  if (!isLabelMap(header) || header.shapeText() == model.shapeText()) return std::nullopt;
  for (const size_t axis : Axes(header).channels) {
    if (header.axes[axis].size > 1) return axis;
  }
  return std::nullopt;
}

}  // namespace

Array watershed(Graph& graph, Array heights, Array seeds, Array mask, const AxisHints& hints) {
  Header header = heights->header();
  const std::vector<size_t> axes = spatialAxesOf(graph, header, hints);
  const auto onGrid = [&](Array array) {
    return asThreeAxes(graph, repeatLike(graph, array, heights, hints), axes).array();
  };
  if (layerAxisOf(seeds, header)) {
    throw Error("the seeds have several layers, which may overlap; take one with `slice`");
  }
  if (const auto layers = mask ? layerAxisOf(mask, header) : std::nullopt) {
    mask = project(graph, mask, *layers, {Measure::AbsoluteMax}, SampleType::Float);
  }
  const Volumes volumes = asThreeAxes(graph, heights, axes);
  Terrain terrain{volumes.array(), mask ? onGrid(mask) : nullptr};
  if (const Geometry grid(header, axes); !std::isnan(grid.voxelVolume())) {
    terrain.spacings = spacingsOf(grid);
  }
  header.recordOperation("watershed");
  const Array labels = volumes.restore(floodFromSeeds(graph, terrain, onGrid(seeds)),
                                       header.content, {.makes = ValueKind::Labels});
  const auto styles = segmentStyles(seeds->header());
  if (styles.empty()) return labels;
  Header named = labels->header();
  setSegments(named, styles);
  return withHeader(graph, labels, std::move(named));
}

}  // namespace gput::ops
