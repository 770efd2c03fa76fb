#pragma once

#include <functional>

#include "array/sample_type.h"
#include "io/bytes.h"

namespace gput::io {

// A conversion from the samples that a file stores, such as half floats, packed bits or scaled
// integers, to one of the array types. Both sides are in the host's byte order.
struct Widening {
  int64_t storedBits = 8;
  SampleType type = SampleType::UChar;

  // Fills `samples` from `stored`. Null if no conversion is needed.
  std::function<void(ConstBytes stored, Bytes samples)> apply;

  [[nodiscard]] int64_t storedBytes(int64_t count) const { return (count * storedBits + 7) / 8; }
};

Widening storedAs(SampleType type);
Widening fromHalfFloats();

// Unpacks unsigned samples of up to 32 bits, stored with the highest bit first and no padding.
Widening fromPackedBits(int bits);

// Computes slope * value + intercept as float, or as double if float would merge distinct values.
Widening fromScaled(SampleType stored, double slope, double intercept);

// Applies a function through a lookup table, giving float. `stored` is an integer of up to 16 bits.
Widening fromFunction(SampleType stored, const std::function<double(double)>& function);

// Applies `first`, and then `second` to its result.
Widening chained(const Widening& first, const Widening& second);

// Converts shorts that are stored as ushort with 32768 added, as in ImageJ.
Widening fromShiftedShorts();

[[noreturn]] void refuseComplexSamples();

}  // namespace gput::io
