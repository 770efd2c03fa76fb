#pragma once

#include <limits>

#include "array/header.h"
#include "base/range.h"
#include "kernels/boundary.h"

namespace gput::ops {

// What is read past the ends of an axis: the edge sample, the far end, a reflection, a constant, or
// nothing, with the weights of the samples inside scaled up.
enum class Boundary : int32_t {
  Bleed = BLEED,
  Wrap = WRAP,
  Mirror = MIRROR,
  Pad = PAD,
  Weight = WEIGHT
};

inline const std::vector<std::string> kBoundaryNames{"bleed", "wrap", "mirror", "pad", "weight"};

// A boundary condition, with the constant for Boundary::Pad.
struct Edges {
  Boundary boundary = Boundary::Bleed;
  double pad = 0;

  // Rounds the constant to a sample type. Throws Error if the type cannot hold it.
  [[nodiscard]] Edges roundedTo(SampleType type) const {
    return {boundary, boundary == Boundary::Pad ? nearestSample(pad, type, "padding") : pad};
  }

  // Returns how far a sample's influence spreads under a kernel of this radius, in samples.
  [[nodiscard]] double effectOf(double reach) const {
    const bool spreads = boundary == Boundary::Wrap || (boundary == Boundary::Pad && pad != 0);
    return spreads && reach > 0.501 ? std::numeric_limits<double>::infinity() : reach;
  }
};

// Returns the indices in an axis of `size` that are read for `reach`, a range that may run past its
// ends. The result includes each end that `reach` runs past.
Range sourcesOf(Range reach, int64_t size, Boundary boundary);

// The same, as a filter requests it: a short range of a wrapped axis is returned unchanged, since
// the engine wraps it. The kernel may then treat the range as the whole axis.
Range neededFor(Range reach, int64_t size, Boundary boundary);

// Returns the axis to cut slabs along: the slowest filtered one, or slower if planes would be tiny.
size_t chooseSlabAxis(const Header& header, const std::vector<size_t>& filtered);

}  // namespace gput::ops
