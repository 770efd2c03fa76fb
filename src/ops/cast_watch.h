#pragma once

#include "engine/node.h"
#include "kernels/convert.h"

namespace gput::ops {

// What a cast does with a value out of range: wrap as in C, clamp, assume there is none, fail the
// job, or fail it for a magnitude of 2^53 or more, which a double cannot hold exactly.
enum class Overflow : int16_t {
  Wraps = WRAPS,
  Clamps = CLAMPS,
  Never = NEVER_OVERFLOWS,
  Refused = REFUSES,
  HugeRefused = REFUSES_HUGE
};

// A conversion of samples to another type. It truncates toward zero unless `rounds` is true.
struct Cast {
  // Returns a cast that rounds, and fails the job for a value that the type cannot hold.
  static Cast checked(SampleType type, std::string_view remedy = "give a wider type with -t") {
    return {type, Overflow::Refused, remedy, true, !isFloating(type)};
  }

  // Returns checked(type), or with `truncates` C's unchecked cast, as in unu.
  static Cast to(SampleType type, bool truncates) { return truncates ? Cast{type} : checked(type); }

  // Packs `overflow` and `rounds` into one kernel argument.
  [[nodiscard]] int32_t mode() const {
    return static_cast<int32_t>(overflow) | (rounds ? ROUNDS : 0);
  }

  bool operator==(const Cast&) const = default;

  SampleType type{};
  Overflow overflow = Overflow::Wraps;
  std::string_view remedy;  // the advice at the end of the error message
  bool refusesNan = false;
  bool rounds = false;
};

// Collects the overflow and NaN flags that a node's kernels set when they cast samples.
class CastWatch {
 public:
  // Registers a cast, and returns the index of its CastFlags in buffer().
  size_t add(const Cast& cast);

  const gpu::Buffer& buffer(gpu::Device& device);

  // Waits for the kernels. Throws Error if a cast met a value that it refuses.
  void check(gpu::Device& device) const;

 private:
  std::vector<Cast> casts_;
  gpu::Buffer buffer_;
};

}  // namespace gput::ops
