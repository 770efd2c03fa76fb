#pragma once

#include "engine/node.h"
#include "kernels/convert.h"

namespace gput::ops {

enum class Overflow : int16_t {
  Wraps = WRAPS,
  Clamps = CLAMPS,
  Never = NEVER_OVERFLOWS,
  Refused = REFUSES,
  HugeRefused = REFUSES_HUGE
};

// A change of type, toward zero unless it rounds.
struct Cast {
  // To the nearest value, and an error for one that the type cannot hold.
  static Cast checked(SampleType type, std::string_view remedy = "give a wider type with -t") {
    return {type, Overflow::Refused, remedy, true, !isFloating(type)};
  }

  // That, or else the cast of C, as in unu.
  static Cast to(SampleType type, bool asUnu) { return asUnu ? Cast{type} : checked(type); }

  // As kernels take it.
  [[nodiscard]] int32_t mode() const {
    return static_cast<int32_t>(overflow) | (rounds ? ROUNDS : 0);
  }

  bool operator==(const Cast&) const = default;

  SampleType type{};
  Overflow overflow = Overflow::Wraps;
  std::string_view remedy;
  bool refusesNan = false;
  bool rounds = false;
};

// Finds out what a node's casts could not hold.
class CastWatch {
 public:
  // Where in the buffer a kernel is to leave this cast's CastFlags.
  size_t add(const Cast& cast);

  const gpu::Buffer& buffer(gpu::Device& device);

  // Throws Error for a value that a cast has refused.
  void check(gpu::Device& device) const;

 private:
  std::vector<Cast> casts_;
  gpu::Buffer buffer_;
};

}  // namespace gput::ops
