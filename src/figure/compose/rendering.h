#pragma once

#include "figure/colour/colour_map.h"
#include "ops/render/ray_caster.h"

namespace gput::figure {

enum class Preset { Auto, Bone, Skin, Vessels, Lung };

// What is unset comes from the preset.
struct RenderParams {
  ops::RayRequest rays;
  Preset preset = Preset::Auto;
  ops::ControlPoints<double> opacity;  // for one world unit
  ops::ControlPoints<Colour> colours;
  std::optional<double> surface;
  std::vector<Colour> channels;
  Colour background = kBlack;
};

// Each channel is rendered alone, and they add up.
Array renderValues(Graph& graph, Array input, const RenderParams& request);

// As smoothed surfaces, in the labels' colours.
Array renderLabels(Graph& graph, Array input, const RenderParams& request);

}  // namespace gput::figure
