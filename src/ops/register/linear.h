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

// Where the answer may be, compared with a hint. By default that is where the grids put the scans.
enum class Start {
  Anywhere,
  LikelyNear,  // other poses are tried only if that one does not fit well
  Near,
  NearButChecked,  // a weak fit there is an error if a search does far better
};

// Returns the map from the fixed scan's world to the moving scan's with the most mutual
// information: an affine one with `stretches`, else a rigid one. Throws NoFit if the scans do not
// overlap, or the fit has clearly failed.
AffineMap alignLinearly(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
                        Start start, const AffineMap& hint = {});

struct Refit {
  AffineMap map;
  bool isSure;  // the scans match too well there for any other map to be right
};

// Returns the best map close to one that is about right.
Refit refit(Graph& graph, PreparedScan& fixed, PreparedScan& moving, bool stretches,
            const AffineMap& near);

}  // namespace gput::ops
