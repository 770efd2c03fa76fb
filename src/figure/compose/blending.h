#pragma once

#include "figure/colour/colour_map.h"

// Ways to combine 8-bit pictures of one size. Where only one of them is a series, the other is
// repeated for each frame.
namespace gput::figure {

// Adds RGB pictures, clamped at 255.
Array addLight(Graph& graph, std::span<const Array> pictures);

// Paints each pixel of an RGB picture with tints[n], where n is its sample in `entries`. If that
// has several samples for each pixel, their paints are averaged, which smooths lines.
Array tinted(Graph& graph, Array picture, Array entries, const std::vector<Tint>& tints);

// Lays a premultiplied RGBA picture over an RGB one, or a volume over a volume if both are RGBA.
Array layOver(Graph& graph, Array below, Array above, double opacity = 1);

// An RGB picture of one colour, with the header of `model`, which may be RGBA.
Array plainLike(Graph& graph, Array model, const Colour& colour);

}  // namespace gput::figure
