#pragma once

#include <optional>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "ops/register/deformable.h"

namespace gput::ops {

enum class Model { Rigid, Affine, Deformable };

// An image to align. Both grids must be in one unit, as Geometry::seenFrom makes them.
struct Scan {
  Array array;
  Axes axes;
  Geometry grid;

  // A series is aligned along its first axis, which is time if it has that.
  [[nodiscard]] int64_t frameCount() const;

  // Returns one frame, which keeps its axis; or all of an array that is no series.
  [[nodiscard]] Array frame(Graph& graph, int64_t number) const;
};

struct RegisterParams {
  Model model = Model::Rigid;

  // Where the fixed scan is to be compared, on its grid. It may be null.
  Array mask;

  // The map to start from, in place of a search.
  std::optional<AffineMap> initial;
};

// The transform of one frame, from points of the fixed scan to those of the moving one.
struct Alignment {
  AffineMap linear;  // in LPS

  // For a deformable model: what comes before `linear`, and the map from its world to LPS.
  std::optional<NodeField> field;
  AffineMap fieldToLps;
};

// Aligns each frame of `moving` with the first frame of `fixed`, by the mean of their channels.
// Before any work, it throws Error if the scans do not suit each other or --memory. It throws
// Error too if a scan is constant, they do not overlap, or a fit has clearly failed.
std::vector<Alignment> alignScans(Graph& graph, const Scan& fixed, const Scan& moving,
                                  const RegisterParams& params);

}  // namespace gput::ops
