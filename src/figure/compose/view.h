#pragma once

#include "figure/colour/colouring.h"

namespace gput::figure {

// What a panel shows. The first three match the enumerators of Plane.
enum class PanelKind { Axial, Coronal, Sagittal, Mip, Render };

inline bool isSlice(PanelKind kind) { return kind < PanelKind::Mip; }

struct ViewParams {
  std::vector<PanelKind> panels;  // by default each plane that the array has
  std::optional<Vector3> at;      // the world point where the slices cross
  ColourParams colouring;
  int64_t height = 512;    // in pixels
  bool isOutline = false;  // outline the labels, and do not tint them
  bool isBare = false;     // no letters, scale bar or legend
};

// Draws the panels side by side at one scale, in 8-bit RGB. `overlay` is a label map, or null. A
// series of volumes gives a series of figures.
Array view(Graph& graph, Array input, Array overlay, const ViewParams& params);

}  // namespace gput::figure
