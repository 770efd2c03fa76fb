#pragma once

#include <bit>

#include "io/formats/tiff/stack.h"

// The labels of the planes and the LUTs of the channels, in ImageJ's private tags.
namespace gput::io {

// Tags that are not whole are passed over, as in ImageJ.
void readImageJMetadata(const ImageJTags& tags, Stack& stack);

// Empty when there is nothing to say.
ImageJTags formatImageJMetadata(const Arrangement& arrangement, std::endian byteOrder);

}  // namespace gput::io
