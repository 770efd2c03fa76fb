#pragma once

#include "array/description.h"
#include "io/formats/tiff/directories.h"

// The tags that say how samples look: the photometric interpretation, the colour map and the
// orientation. The samples stay as they are stored, and the header carries the rest.
namespace gput::io {

void readAppearance(const Stack& stack, const FirstTags& tags, Header& header);

// Returns the flips and swap of the Orientation tag, and gives the header the upright axes.
PictureTurn applyOrientation(const Stack& stack, const FirstTags& tags, Header& header);

// True if the channels belong in one pixel without being RGB, as with CMYK or grey and alpha.
bool hasOwnPixelSamples(const Header& header);

// Sets those tags in `tiff`, which must already have its pixel format.
void writeAppearance(const Header& header, Directories& tiff);

}  // namespace gput::io
