#pragma once

#include "io/formats/gif/colour_histogram.h"

namespace gput::io {

// Every colour, if they fit. Otherwise pure black and white where they occur, and the means of
// clusters of the others.
Palette choosePalette(const ColourHistogram& histogram);

}  // namespace gput::io
