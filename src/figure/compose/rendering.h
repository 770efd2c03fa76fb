#pragma once

#include "figure/colour/colour_map.h"
#include "ops/render/ray_caster.h"

namespace gput::figure {

enum class Preset { Auto, Bone, Skin, Vessels, Lung };

// Settings for volume rendering. The preset supplies the opacity and colours that are left empty.
struct RenderParams {
  ops::RayParams rays;
  Preset preset = Preset::Auto;
  ops::ControlPoints<double> opacity;  // per world unit, by value
  ops::ControlPoints<Colour> colours;
  std::optional<double> surface;  // the value of an isosurface
  std::vector<Colour> channels;   // a colour for each channel
  Colour background = kBlack;
};

// Renders a scan in 8-bit RGB. Each channel is rendered by itself, and the pictures are added.
Array renderValues(Graph& graph, Array input, const RenderParams& params);

// Renders a label map in 8-bit RGB, as smoothed surfaces in the labels' colours.
Array renderLabels(Graph& graph, Array input, const RenderParams& params);

}  // namespace gput::figure
