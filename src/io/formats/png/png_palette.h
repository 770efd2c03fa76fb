#pragma once

#include "array/header.h"
#include "array/values/colour_table.h"

// A PNG with a palette is a picture in colour, unless its indices are asked for, or unless gput has
// marked them as the samples of a label map or of an image with a LUT.
namespace gput::io {

// The keyword of that mark's text chunk.
inline constexpr const char* kIndicesKeyword = "gput_indices";

// For a header that has the indices as its samples, and any mark among its key/values.
void addPngPalette(ColourTable palette, Header& header);

// Takes the table that the picture is to be written with out of its key/values, and leaves any mark
// there. Empty for a picture that needs none.
ColourTable takePngPalette(Header& picture);

}  // namespace gput::io
