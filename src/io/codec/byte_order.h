#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "io/bytes.h"

namespace gput::io {

inline constexpr std::endian kOtherByteOrder =
    std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

// Returns the lowest `bytes` bytes of a number, in the given byte order.
std::string wordOf(uint64_t value, int64_t bytes, std::endian byteOrder);

// Returns the unsigned number that up to eight bytes hold.
uint64_t numberOfWord(std::string_view word, std::endian byteOrder);

// Reverses the bytes of each sample, in place.
void swapByteOrder(Bytes samples, int64_t sampleSize);

}  // namespace gput::io
