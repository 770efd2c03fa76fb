#pragma once

#include "io/bytes.h"

namespace gput::io {

// Each turns one row of differences back into samples, in place. A pixel has `samples` of them.

// Predictor 2: each sample less the one to its left, in the host's byte order.
void undoHorizontalPredictor(Bytes row, size_t sampleBytes, size_t samples);

// Predictor 3: the highest bytes of all the samples, then the next, and so on, each less the one to
// its left. The result is in the host's byte order.
void undoFloatPredictor(Bytes row, size_t sampleBytes, size_t samples, Scratch& scratch);

}  // namespace gput::io
