#pragma once

#include <variant>

#include "array/geometry/geometry.h"
#include "engine/graph.h"

namespace gput::ops {

// A map from points of an output grid to points of an input, as a list of steps. As in ANTs, a
// point goes through the first step first.
struct Transform {
  // An AffineMap is in LPS and in the input's unit. An Array is a displacement field as a file
  // holds it, on any grid: see FieldLayout.
  using Step = std::variant<AffineMap, Array>;

  Transform() = default;
  Transform(const AffineMap& linear) : steps{linear} {}
  explicit Transform(Array field) : steps{std::move(field)} {}

  // Returns the composition of the linear steps.
  [[nodiscard]] AffineMap withoutFields() const;

  std::vector<Step> steps;
};

// Transforms are stored in millimetres. Returns how many make the unit of the world that two grids
// share, or 1 if neither has a unit. `reference` must come from Geometry::seenFrom(input).
double millimetresPerUnit(const Geometry& input, const Geometry& reference);

// Returns the header of a float field on `grid`, as ITK reads it from NIfTI and NRRD: vectors in
// LPS and millimetres, on the last axis. `millimetres` is from millimetresPerUnit. A picture in the
// x-y plane has two axes and two components. Any other grid has three of each.
Header displacementHeader(const Geometry& grid, double millimetres);

}  // namespace gput::ops
