#pragma once

#include <functional>
#include <optional>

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

// Returns the type for slope * value + intercept: float, or double if float would merge values.
SampleType typeOfScaled(SampleType stored, double slope, double intercept);

// Computes slope * value + intercept as that type. Any other `type` must be a floating one, or an
// integer of 16 or 32 bits that holds every result exactly.
Widening fromScaled(SampleType stored, double slope, double intercept,
                    std::optional<SampleType> type = {});

// Takes `bits` bits from `lowBit` on out of each integer of up to 32 bits, extends their sign if
// `stored` is signed, and adds a number. The result has the same width, and wraps around.
Widening fromBitField(SampleType stored, int lowBit, int bits, int64_t addend);

// Applies a function through a lookup table, giving float. `stored` is an integer of up to 16 bits.
Widening fromFunction(SampleType stored, const std::function<double(double)>& function);

// Applies `first`, and then `second` to its result.
Widening chained(const Widening& first, const Widening& second);

// Converts shorts that are stored as ushort with 32768 added, as in ImageJ.
Widening fromShiftedShorts();

[[noreturn]] void refuseComplexSamples();

}  // namespace gput::io
