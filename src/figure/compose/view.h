#pragma once

#include "figure/colour/colouring.h"

namespace gput::figure {

// The first three are in the order of Plane.
enum class PanelKind { Axial, Coronal, Sagittal, Mip, Render };

inline bool isSlice(PanelKind kind) { return kind < PanelKind::Mip; }

struct ViewParams {
  std::vector<PanelKind> panels;  // by default each plane that the array has
  std::optional<Vector3> at;
  ColourParams colouring;
  int64_t height = 512;
  bool isOutline = false;
  bool isBare = false;
};

// Panels side by side at one scale. `overlay` may be null. A series gives a series of figures.
Array view(Graph& graph, Array input, Array overlay, const ViewParams& request);

}  // namespace gput::figure
