#pragma once

#include <functional>
#include <vector>

#include "cmds/command.h"

namespace gput::cmds {

// In the order of kernels/boundary.cl.
enum class Boundary : int32_t { Bleed, Wrap, Mirror, Pad, Weight };

struct Edges {
  Boundary boundary = Boundary::Bleed;
  double pad = 0;

  std::vector<Option> options();

  // How far a sample can have an effect under a kernel that reaches this far.
  [[nodiscard]] double effectOf(double reach) const {
    const bool spreads = boundary == Boundary::Wrap || (boundary == Boundary::Pad && pad != 0);
    return spreads && reach > 0.501 ? std::numeric_limits<double>::infinity() : reach;
  }
};

// The positions inside an axis that `reach`, which may run past its ends, reads: the least to the
// greatest.
Range sourcesOf(Range reach, int64_t size, Boundary boundary);

// As kernels/boundary.cl declares it.
struct Planes {
  int64_t first;
  int64_t count;
  int64_t total;
};

// The slowest axis that a neighbourhood filter works along. Slabs are made of its planes, which
// are counted on through all slower axes.
struct SlabAxis {
  int64_t size = 1;
  int64_t made = 1;
  int64_t planeSamples = 1;
  int64_t totalPlanes = 1;
  Boundary boundary = Boundary::Bleed;

  // The positions that one output position reads.
  std::function<Range(int64_t)> reach;

  // The input samples for these output planes.
  [[nodiscard]] Range needs(Range planes) const;

  [[nodiscard]] bool wrapsRound() const;
  [[nodiscard]] Planes planesOf(const Slab& slab) const;
};

// The slowest filtered axis, or a slower one where its planes would be too small to vectorise.
size_t chooseSlabAxis(const Header& header, const std::vector<size_t>& filtered);

}  // namespace gput::cmds
