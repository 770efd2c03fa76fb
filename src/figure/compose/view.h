#pragma once

#include "figure/colour/colouring.h"
#include "figure/compose/panel_grid.h"
#include "figure/overlay/overlay.h"

namespace gput::figure {

struct ViewParams {
  std::vector<PanelKind>
      panels;                 // by default each plane that the array has, or axial in a lightbox
  std::optional<Vector3> at;  // the world point where the slices cross
  std::optional<int64_t> slices;  // for a lightbox: how many slices each plane gets
  std::optional<int64_t> columns;
  ColourParams colouring;
  OverlayParams overlays;
  PageStyle page;

  // True for a large store, of which no more is read than the slices pass through.
  bool readsOnlySlices = false;

  bool isBare = false;  // no text, and no keys unless the page asks for a bar
};

// Draws panels at one scale, in 8-bit RGB. A series of volumes gives a series of figures.
Array view(Graph& graph, Array input, const ViewParams& params);

}  // namespace gput::figure
