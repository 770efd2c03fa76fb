#pragma once

#include <bit>
#include <cstdint>

#include "io/bytes.h"

namespace gput::io {

inline constexpr std::endian kOtherByteOrder =
    std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

// Reverses the bytes of each sample, in place.
void swapByteOrder(Bytes samples, int64_t sampleSize);

}  // namespace gput::io
