#pragma once

#include "ops/register/foreground.h"

namespace gput::ops {

// A scan that is ready to be aligned.
struct PreparedScan {
  PreparedScan(Graph& graph, const PlacedVolume& scan, std::string_view role)
      : pyramid(graph, scan, role), foreground(graph, pyramid) {}

  Pyramid pyramid;
  Foreground foreground;
};

// Where the answer may be, compared with where the scans' grids put them.
enum class Start {
  Anywhere,
  LikelyAsStored,  // other poses are tried only if that one does not fit well
  AsStored,
};

// Returns the map from the fixed scan's world to the moving scan's with the most mutual
// information: an affine one with `stretches`, else a rigid one. Throws Error if the scans do not
// overlap, or the fit has clearly failed.
AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
                        Start start);

// Returns the best affine map close to one that is about right.
AffineMap refitAffine(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                      const AffineMap& near);

}  // namespace gput::ops
