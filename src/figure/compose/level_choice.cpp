#include "figure/compose/level_choice.h"

#include <fmt/core.h>

#include "array/values/value_kind.h"
#include "figure/compose/slice_choice.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/join.h"
#include "ops/reduce/extremes.h"

namespace gput::figure {
namespace {

bool isSpaced(const Geometry& grid) {
  return std::ranges::all_of(grid.header.axes,
                             [](const Axis& axis) { return axis.worldStep() > 0; });
}

// In the scan's unit. It does not depend on where the slices lie.
double pixelSizeOf(Graph& graph, const Array& scan, const ViewParams& params) {
  const Placement placement(
      Scene(graph, scan, params.colouring.hints, params.colouring.channels.size()));
  std::vector<PanelPlan> plans;
  for (const PanelKind kind : panelKindsOf(placement, params)) {
    const Plane plane = isSlice(kind) ? static_cast<Plane>(kind) : Plane::Coronal;
    plans.insert(plans.end(), isSlice(kind) ? params.slices.value_or(1) : 1,
                 {kind, plane, placement.centre()});
  }
  return layOutPanels(placement, plans, params).panels()[0].pixelSize;
}

Array levelFor(Graph& graph, const Array& array, double pixelSize) {
  const Geometry finest(array->header());
  const auto isFineEnough = [&](const Header& header) {
    const Geometry grid(header);
    if (grid.header.axes.size() != finest.header.axes.size()) return false;
    for (size_t i = 0; i < grid.header.axes.size(); ++i) {
      const double most = std::max(pixelSize, finest.header.axes[i].worldStep());
      if (!(grid.header.axes[i].worldStep() * grid.unitRatioTo(finest) <= most)) return false;
    }
    return true;
  };
  std::vector<std::shared_ptr<Source>> levels;
  for (auto next = array->source->coarser(); next && isFineEnough(next->header());
       next = next->coarser()) {
    levels.push_back(next);
  }
  for (; !levels.empty(); levels.pop_back()) {
    const Array level = graph.add(levels.back());
    // Small labels vanish from coarse levels.
    if (isMaskOrLabels(level->header()) && ops::findExtremes(graph, level).greatest == 0) continue;
    graph.note(
        fmt::format("level {} of {} is fine enough for this picture; name a level to draw that",
                    levels.size(), array->name));
    return level;
  }
  return array;
}

}  // namespace

bool isLargeStore(const Array& array) {
  // Stated in docs/zarr.md.
  constexpr int64_t kMostVoxels = int64_t{1} << 25;
  return array->source && array->source->isStore() &&
         Geometry(array->header()).header.sampleCount() > kMostVoxels;
}

void chooseLevels(Graph& graph, std::span<Array> arrays, std::span<const Array> overlays,
                  const ViewParams& params) {
  // A projection needs every voxel.
  if (std::ranges::none_of(arrays, isLargeStore) ||
      std::ranges::count(params.panels, PanelKind::Mip) > 0) {
    return;
  }
  const Geometry scan(arrays[0]->header());
  // An overlay of the scan's sizes is placed by those, whatever its header says.
  const auto needsSameSizes = [&](const Array& overlay) {
    const Geometry own(overlay->header());
    const bool areSpaced = isSpaced(own) && isSpaced(scan);
    return !areSpaced || own.isOriented() != scan.isOriented() ||
           (own.sizes() == scan.sizes() && !own.isOriented() && !own.coincidesWith(scan));
  };
  if (std::ranges::any_of(overlays, needsSameSizes)) return;
  const double pixelSize = pixelSizeOf(graph, arrays[0], params);
  for (Array& array : arrays) {
    if (isLargeStore(array))
      array = levelFor(graph, array, pixelSize * scan.unitRatioTo(Geometry(array->header())));
  }
}

Array sampleSlices(Graph& graph, const Placement& placement, Array channel,
                   std::span<const Panel> slices) {
  constexpr int64_t kPoints = 256;
  const Array floats =
      ops::addPointwise(graph, {channel, ops::Expression(channel), {SampleType::Float}});
  std::vector<Array> samples;
  for (Panel panel : slices) {
    panel.pixelSize *= static_cast<double>(std::ranges::max(panel.size)) / kPoints;
    panel.size = {kPoints, kPoints};
    const Array points = placement.slice(graph, floats, panel, ops::Sampler::Nearest, kUnset);
    samples.push_back(graph.persist(points));
  }
  return ops::joinArrays(graph, samples, {.axis = 1});
}

}  // namespace gput::figure
