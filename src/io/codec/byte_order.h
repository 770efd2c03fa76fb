#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "io/bytes.h"

namespace gput::io {

inline constexpr std::endian kOtherByteOrder =
    std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

// The lowest `bytes` bytes of a number, as a file has them.
std::string wordOf(uint64_t value, int64_t bytes, std::endian byteOrder);

// The reverse, for up to eight bytes.
uint64_t numberOfWord(std::string_view word, std::endian byteOrder);

// Reverses the bytes of each sample, in place.
void swapByteOrder(Bytes samples, int64_t sampleSize);

}  // namespace gput::io
