#pragma once

#include "engine/graph.h"

// An array keeps the samples of its file, and its header says how they look: through a palette or a
// LUT, or as CMYK and the like. These turn that into grey or RGB. Each returns any other array as
// it is.
namespace gput::ops {

// 8-bit RGB, with alpha if the palette has any.
Array applyPalette(Graph& graph, Array input);

// RGB, or RGBA that is not premultiplied. Throws Error for CIELAB.
Array convertToRgb(Graph& graph, Array input);

// For a file that cannot hold a LUT. Zero that was white becomes black, and other colours of 8-bit
// values become RGB.
Array applyLut(Graph& graph, Array input);

// Declares an array with a palette to be a label map.
Array takeIndicesAsLabels(Graph& graph, Array input);

}  // namespace gput::ops
