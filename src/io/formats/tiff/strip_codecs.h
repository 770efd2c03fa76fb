#pragma once

#include <memory>

#include "io/codec/strip_codec.h"

namespace gput::io {

// Returns the codec for a Compression tag of deflate, zstd, LZW or PackBits, and otherwise null.
// libtiff's own stop once they have enough bytes, so they miss a checksum, and the surplus that
// damage leaves.
std::unique_ptr<StripCodec> makeStripCodec(uint16_t compression);

// In lzw.cpp.
std::unique_ptr<StripCodec> makeLzwCodec();

}  // namespace gput::io
