#pragma once

#include <cstdint>

#include "io/bytes.h"

namespace gput::io {

// Reverses the bytes of each sample, in place.
void swapByteOrder(Bytes samples, int64_t sampleSize);

}  // namespace gput::io
