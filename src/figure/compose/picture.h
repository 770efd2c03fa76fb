#pragma once

#include "figure/colour/colouring.h"
#include "figure/compose/page.h"

// Figures of a 2-D array, upright and with square pixels. A volume gives a series of them.
namespace gput::figure {

Array colourValues(Graph& graph, Array input, const ColourParams& params, const PageStyle& style);
Array colourLabels(Graph& graph, Array input, const AxisHints& hints, const PageStyle& style);

}  // namespace gput::figure
