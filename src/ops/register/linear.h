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

struct LinearParams {
  bool stretches = false;  // true for an affine fit, false for a rigid one
  Start start = Start::Anywhere;
};

// Returns the map from the fixed scan's world to the moving scan's with the most mutual
// information. Throws Error if they do not overlap, or the fit has clearly failed.
AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving,
                        const LinearParams& params);

}  // namespace gput::ops
