#pragma once

#include "array/description.h"
#include "io/formats/tiff/directories.h"

// The tags that say how samples look: the photometric interpretation, the colour map and the
// orientation. The samples stay as they are stored, and the header carries the rest.
namespace gput::io {

void readAppearance(const Stack& stack, const FirstTags& tags, Header& header);

// Gives the header the axes of the upright picture.
PictureTurn applyOrientation(const Stack& stack, const FirstTags& tags, Header& header);

// Whether the first axis of channels holds the samples of a pixel, though they are not RGB.
bool hasOwnPixelSamples(const Header& header);

// `tiff` has its format already.
void writeAppearance(const Header& header, Directories& tiff);

}  // namespace gput::io
