#pragma once

#include "engine/graph.h"

// An array keeps the raw samples of its file, and its header says how to display them: through a
// palette or a LUT, or as CMYK and the like. These functions convert that to grey or RGB. Each
// returns its input unchanged if it does not apply.
namespace gput::ops {

// Turns palette indices into 8-bit RGB, with alpha if the palette has any.
Array applyPalette(Graph& graph, Array input);

// Converts a colour model to RGB, or to non-premultiplied RGBA. Throws Error for CIELAB.
Array convertToRgb(Graph& graph, Array input);

// Bakes in a display LUT, for a format that cannot store one. Inverted grey becomes normal grey,
// and 8-bit values with a coloured LUT become RGB.
Array applyLut(Graph& graph, Array input);

// Declares an array with a palette to be a label map.
Array takeIndicesAsLabels(Graph& graph, Array input);

}  // namespace gput::ops
