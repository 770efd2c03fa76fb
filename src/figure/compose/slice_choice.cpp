#include "figure/compose/slice_choice.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "figure/compose/lightbox.h"

namespace gput::figure {
namespace {

class PanelPlanner {
 public:
  PanelPlanner(Graph& graph, const Scene* scan, const Placement& placement,
               const Overlays& overlays, const ViewParams& params)
      : graph_(graph), scan_(scan), placement_(placement), overlays_(overlays), params_(params) {
    params_.slices ? planLightbox() : planSlicesThroughOverlays();
  }

  [[nodiscard]] const std::vector<PanelPlan>& plans() const { return plans_; }

 private:
  // Plans a panel of each kind, or several for a slice if `positionsOf` gives several.
  void plan(const std::function<std::vector<double>(Plane)>& positionsOf) {
    plans_.clear();
    for (const PanelKind kind : params_.panels) {
      if (!isSlice(kind)) {
        plans_.push_back(planIn3d(kind));
      } else {
        const auto plane = static_cast<Plane>(kind);
        for (const double position : positionsOf(plane)) {
          plans_.push_back({kind, plane, placement_.centre()});
          plans_.back().centre[normalOf(plane)] = position;
        }
      }
    }
  }

  // From the front, the organs of a short scan would hide each other, so it is seen from above.
  [[nodiscard]] PanelPlan planIn3d(PanelKind kind) const {
    // Stated in docs/pictures.md.
    constexpr double kMostShortness = 0.6;
    constexpr double kElevation = 35;
    if ((scan_ != nullptr ? *scan_ : overlays_[0]->scene()).space().isFlatStack())
      return {kind, Plane::Axial, placement_.centre()};
    const bool isShort =
        placement_.extentAlong({0, 0, 1}) < kMostShortness * placement_.extentAlong({0, 1, 0});
    const bool isTilted =
        kind == PanelKind::Render && scan_ != nullptr && !overlays_.empty() && isShort;
    return {kind, Plane::Coronal, placement_.centre(), isTilted ? kElevation : 0};
  }

  void planThrough(const Vector3& point) {
    plan([&](Plane plane) { return std::vector{point[normalOf(plane)]}; });
  }

  // The first overlay that has a point of interest places the slices, unless -at does.
  void planSlicesThroughOverlays() {
    if (params_.at) {
      const Vector3 point = placement_.pointOfSpace(*params_.at);
      if (placement_.contains(point)) return planThrough(point);
      throw Error("-at {:g} is outside the volume; `head` shows where that lies",
                  fmt::join(*params_.at, " "));
    }
    planThrough(placement_.snapped(placement_.centre()));
    if (std::ranges::none_of(params_.panels, isSlice)) return;
    for (const auto& overlay : overlays_) {
      const std::optional<Vector3> focus = overlay->focus(graph_);
      if (!focus) continue;
      const auto showsAt = [&](const std::optional<Vector3>& point) {
        const bool isInside = point && placement_.contains(*point);
        if (isInside) planThrough(placement_.snapped(*point));
        if (overlay->region(graph_).empty()) return isInside;
        return overlay->showsOn(graph_, layOutPanels(placement_, plans_, params_).slices());
      };
      // The centre of scattered lesions may lie between them.
      if (showsAt(focus) || showsAt(overlay->centreOfLargestPart(graph_))) return;
      graph_.note(
          "the overlay lies outside these slices; check that it belongs to the scan, or give -at");
    }
  }

  void planLightbox() {
    std::optional<Bounds> bounds;
    for (const auto& overlay : overlays_) {
      const std::optional<Bounds> own = overlay->bounds(graph_);
      if (own && own->meets(placement_.bounds())) {
        bounds = own->hull(bounds.value_or(*own));
      } else if (!overlay->region(graph_).empty()) {
        graph_.note(overlay->scene().array()->name + " has nothing to draw within the scan");
      }
    }
    if (!bounds && scan_ != nullptr && !params_.readsOnlySlices) bounds = boundsOfBody();
    const int64_t count = params_.slices.value_or(1);
    plan([&](Plane plane) {
      std::vector<double> positions =
          lightboxPositions(placement_, plane, bounds.value_or(placement_.bounds()), count);
      if (std::ssize(positions) < count) {
        graph_.note(
            fmt::format("the volume has only {} of the {} slices", positions.size(), count));
      }
      return positions;
    });
  }

  [[nodiscard]] std::optional<Bounds> boundsOfBody() const {
    std::optional<Bounds> all;
    for (const Array& channel : scan_->channels(graph_)) {
      const Array volume = firstOfSeries(graph_, channel, scan_->dimension());
      const auto own =
          placement_.boundsAbove(graph_, volume, Distribution(graph_, volume).skinLevel());
      if (own) all = own->hull(all.value_or(*own));
    }
    return all;
  }

  Graph& graph_;
  const Scene* scan_;
  const Placement& placement_;
  const Overlays& overlays_;
  const ViewParams& params_;
  std::vector<PanelPlan> plans_;
};

}  // namespace

std::vector<PanelKind> panelKindsOf(const Placement& placement, const ViewParams& params) {
  if (!params.panels.empty()) return params.panels;
  if (const std::optional<Plane> only = placement.onlyPlane())
    return {static_cast<PanelKind>(*only)};
  if (params.slices) return {PanelKind::Axial};
  return {PanelKind::Axial, PanelKind::Coronal, PanelKind::Sagittal};
}

std::vector<PanelPlan> planPanels(Graph& graph, const Scene* scan, const Placement& placement,
                                  const Overlays& overlays, const ViewParams& params) {
  return PanelPlanner(graph, scan, placement, overlays, params).plans();
}

PanelGrid layOutPanels(const Placement& placement, const std::vector<PanelPlan>& plans,
                       const ViewParams& params, std::optional<int64_t> width) {
  PageStyle page = params.page;
  if (width) page.width = width;
  GridStyle style{params.columns, params.slices.has_value(), params.isBare};
  // A short lightbox of several planes gives each a row.
  if (!style.columns && params.panels.size() > 1 && params.slices && *params.slices <= 10) {
    style.columns = params.slices;
  }
  return {placement, plans, style, page};
}

}  // namespace gput::figure
