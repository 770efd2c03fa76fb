#pragma once

#include <limits>

#include "array/header.h"
#include "base/range.h"
#include "kernels/boundary.h"

namespace gput::ops {

enum class Boundary : int32_t {
  Bleed = BLEED,
  Wrap = WRAP,
  Mirror = MIRROR,
  Pad = PAD,
  Weight = WEIGHT
};

inline const std::vector<std::string> kBoundaryNames{"bleed", "wrap", "mirror", "pad", "weight"};

struct Edges {
  Boundary boundary = Boundary::Bleed;
  double pad = 0;

  // For padding that becomes samples. Throws Error when the type cannot hold it.
  [[nodiscard]] Edges roundedTo(SampleType type) const {
    return {boundary, boundary == Boundary::Pad ? nearestSample(pad, type, "padding") : pad};
  }

  // How far a sample can have an effect under a kernel that reaches this far.
  [[nodiscard]] double effectOf(double reach) const {
    const bool spreads = boundary == Boundary::Wrap || (boundary == Boundary::Pad && pad != 0);
    return spreads && reach > 0.501 ? std::numeric_limits<double>::infinity() : reach;
  }
};

// A part of an axis that holds all that `reach`, which may run past its ends, reads. It includes
// each end that `reach` runs past.
Range sourcesOf(Range reach, int64_t size, Boundary boundary);

// What a filter needs of an axis. A kernel may take that for the whole axis and meet the same
// boundary. Past the ends of a wrapped axis it is the engine that wraps round.
Range neededFor(Range reach, int64_t size, Boundary boundary);

// The slowest filtered axis, or a slower one where its planes would be too small to vectorise.
size_t chooseSlabAxis(const Header& header, const std::vector<size_t>& filtered);

}  // namespace gput::ops
