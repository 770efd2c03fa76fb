#pragma once

#include "engine/node.h"
#include "kernels/convert.h"

namespace gput::ops {

enum class Overflow : int16_t { Wraps = WRAPS, Clamps = CLAMPS, Never = NEVER_OVERFLOWS };

// A cast toward zero, and what the user is told of values that the type cannot hold.
struct Cast {
  SampleType type{};
  Overflow overflow = Overflow::Wraps;
  std::string_view remedy = "give -t float";  // empty when wrapping round is meant
  bool refusesNan = false;

  bool operator==(const Cast&) const = default;
};

// Finds out what a node's casts could not hold.
class CastWatch {
 public:
  // Where in the buffer a kernel is to leave this cast's CastFlags.
  size_t add(const Cast& cast);

  const gpu::Buffer& buffer(gpu::Device& device);

  // Throws Error, or returns notes.
  std::vector<std::string> conclude(gpu::Device& device) const;

 private:
  std::vector<Cast> casts_;
  gpu::Buffer buffer_;
};

}  // namespace gput::ops
