#pragma once

#include "figure/colour/transfer.h"
#include "figure/compose/page.h"
#include "figure/overlay/overlay.h"

namespace gput::figure {

struct RenderParams {
  ops::RayParams rays;
  TransferParams transfer;
  std::vector<Colour> channels;  // a colour for each channel
};

// Renders in 8-bit RGB. Each channel of the scan is rendered by itself, and the pictures are added.
// Overlays are smoothed surfaces, and the scan is then faint. A label map is given as its own
// overlay, with no scan.
class Renderer {
 public:
  // `scan` may be null. The overlays must outlive the renderer.
  Renderer(Graph& graph, const Scene* scan, const Overlays& overlays, RenderParams params);

  [[nodiscard]] Array draw(const ops::CameraParams& camera, const Colour& background) const;

  // A colour bar for each channel of the scan.
  [[nodiscard]] std::vector<Canvas> bars(const KeyStyle& style) const;

 private:
  // The sum of the channels' pictures, in RGBA if there is no background.
  [[nodiscard]] Array drawChannels(const ops::RayParams& rays,
                                   const std::optional<Colour>& background) const;

  [[nodiscard]] Array drawScan(const ops::RayParams& rays, const Colour& background) const;
  [[nodiscard]] Array drawFaintScan(const ops::RayParams& rays, const Colour& background) const;
  void gatherSolids(const Overlays& overlays);

  Graph& graph_;
  const Scene* scan_;
  RenderParams params_;
  std::vector<ops::TransferFunction> transfers_;  // one for each channel
  std::optional<double> skin_;                    // the value of a faint CT's skin

  // The colours of all overlays on one grid, or null, and how the scan's view is shared with them.
  Array solids_;
  std::optional<ops::SharedView> sharedView_;
};

// The whole figure of `render`. With `holdsLabels`, the input is a label map.
Array render(Graph& graph, Array input, bool holdsLabels, const OverlayParams& overlays,
             const RenderParams& params, const PageStyle& style);

}  // namespace gput::figure
