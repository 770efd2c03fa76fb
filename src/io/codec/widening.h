#pragma once

#include <functional>

#include "array/sample_type.h"
#include "io/bytes.h"

namespace gput::io {

// Turns samples as a file stores them, in the host's byte order, into those of an array's type.
struct Widening {
  int64_t storedBits = 8;
  SampleType type = SampleType::UChar;

  // Fills `samples`. Null when they are stored as they are.
  std::function<void(ConstBytes stored, Bytes samples)> apply;

  [[nodiscard]] int64_t storedBytes(int64_t count) const { return (count * storedBits + 7) / 8; }
};

Widening storedAs(SampleType type);
Widening fromHalfFloats();

// Unsigned, with the highest bit first and nothing between samples. Up to 32 bits.
Widening fromPackedBits(int bits);

// To float, or to double where float could not tell the stored values apart.
Widening fromScaled(SampleType stored, double slope, double intercept);

// To float, through a table of the function's values. `stored` is an integer of up to 16 bits.
Widening fromFunction(SampleType stored, const std::function<double(double)>& function);

// `second` takes the samples that `first` gives.
Widening chained(const Widening& first, const Widening& second);

// Shorts that are stored as ushort, with 32768 added.
Widening fromShiftedShorts();

[[noreturn]] void refuseComplexSamples();

}  // namespace gput::io
