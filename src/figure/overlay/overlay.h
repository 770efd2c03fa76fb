#pragma once

#include "figure/compose/panel.h"
#include "figure/draw/annotations.h"
#include "figure/overlay/overlay_kind.h"
#include "ops/render/ray_caster.h"

namespace gput::figure {

struct OverlayParams {
  struct Input {
    Array array;
    OverlayKind kind;  // anything but Values is drawn as labels

    // For values: the least magnitude that is drawn, and the one at the end of the colour map.
    std::optional<double> threshold, top;
  };
  std::vector<Input> inputs;  // later ones lie on top

  std::optional<ColourMap> map;  // for the first overlay of values
  std::optional<double> opacity;
  bool isOutline = false;
};

// An overlay's key: one that stands by itself, or a line or two for a legend that all overlays
// share.
struct OverlayKey {
  std::optional<Canvas> whole;
  std::vector<LegendEntry> entries;
};

// An array that is drawn over a scan, placed in the scan's world. It may have another grid.
class Overlay {
 public:
  virtual ~Overlay() = default;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }

  // For each layer, the voxels that are drawn are not 0. Empty if it covers the whole scan.
  [[nodiscard]] virtual std::vector<Array> region(Graph& graph) const = 0;

  // The point that slices should pass through to show it best, if there is one.
  [[nodiscard]] virtual std::optional<Vector3> focus(Graph& graph) const = 0;

  // Each draws on an 8-bit RGB picture: of a slice, with outlines `rim` pixels wide, or of a
  // maximum intensity projection that these rays made.
  [[nodiscard]] virtual Array drawOnSlice(Graph& graph, Array picture, const Panel& panel,
                                          int64_t rim) const = 0;
  [[nodiscard]] virtual Array drawOnMip(Graph& graph, Array picture, const ops::RayParams& rays,
                                        int64_t rim) const = 0;

  // Its colours on its own grid, in 8-bit RGBA, to be rendered in 3-D. Null if it has no such form.
  [[nodiscard]] virtual Array solid(Graph& graph) const = 0;

  // The key to what these slices show, or with `isWhole` to all of it. Empty if nothing shows.
  [[nodiscard]] virtual OverlayKey key(Graph& graph, std::span<const Panel> slices, bool isWhole,
                                       const KeyStyle& style) const = 0;

  // The rest describe the region, in the first frame of a series. Each is unset if that is empty.
  [[nodiscard]] std::optional<Bounds> bounds(Graph& graph) const;
  [[nodiscard]] std::optional<Vector3> centroid(Graph& graph) const;
  [[nodiscard]] std::optional<Vector3> centreOfLargestPart(Graph& graph) const;
  [[nodiscard]] bool showsOn(Graph& graph, std::span<const Panel> slices) const;

 protected:
  Overlay(Scene scene, Placement placement)
      : scene_(std::move(scene)), placement_(std::move(placement)) {}

  // Lines are drawn on a finer panel and then averaged, unless the pixels are too small to tell.
  // Returns that panel, and the width on it of a line of `rim` pixels.
  static std::pair<Panel, int64_t> forLines(const Panel& panel, int64_t rim);

  // The centroid of the largest connected component of these layers' non-zero voxels.
  [[nodiscard]] std::optional<Vector3> centreOfLargestPart(Graph& graph,
                                                           std::span<const Array> layers) const;

 private:
  // The first frame of each layer of the region.
  [[nodiscard]] std::vector<Array> stillRegion(Graph& graph) const;

  Scene scene_;
  Placement placement_;
};

using Overlays = std::vector<std::unique_ptr<Overlay>>;

// Throws Error if an overlay cannot be placed on the scan, or is a series that does not match it.
Overlays makeOverlays(Graph& graph, const OverlayParams& params, const Scene& scan,
                      const Placement& placement);

// The key of each overlay that shows, numbered if there are several.
std::vector<Canvas> keysOf(Graph& graph, const Overlays& overlays, std::span<const Panel> slices,
                           bool isWhole, KeyStyle style);

}  // namespace gput::figure
