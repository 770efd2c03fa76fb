#pragma once

#include "engine/graph.h"
#include "kernels/reslice/displacement.h"
#include "ops/reslice/resliced_axes.h"

namespace gput::ops {

// How a node reads a displacement field that lies on its output's grid.
struct Displacements {
  // Stands for bounds that have not been measured.
  static constexpr double kAnyLength = 1e30;

  // Returns the same field in other coordinates.
  [[nodiscard]] Displacements after(const AffineMap& map) const;

  // Returns bounds on each coordinate of a displacement.
  [[nodiscard]] std::pair<Vector3, Vector3> bounds() const;

  // Adds three needs to a part, one for each component at these voxels.
  void addNeeds(size_t input, const Ranges3& voxels, Part& part) const;

  // Adds a kernel's arguments for those three tiles: their buffers, and a FieldTile that starts at
  // the first of these voxels.
  void addArguments(std::span<const Tile> tiles, const Ranges3& voxels,
                    std::vector<gpu::Argument>& arguments) const;

  ReslicedAxes axes;  // of the field, whose one layer axis holds the components
  int64_t components = 3;

  // From the components to a displacement. Its shift is ignored.
  AffineMap matrix;

  // Bounds on the finite values of each component.
  Vector3 least{-kAnyLength, -kAnyLength, -kAnyLength};
  Vector3 greatest{kAnyLength, kAnyLength, kAnyLength};
};

// A map of the voxels of a grid: each goes through `linear`, and then moves by its vector in
// `field`, unless that is null. The field is of floats.
struct PointMap {
  // Returns this map followed by another.
  [[nodiscard]] PointMap then(const AffineMap& next) const {
    return {next * linear, field, displacements.after(next)};
  }

  AffineMap linear;
  Array field;
  Displacements displacements;
};

// Copies a map's columns into a kernel's matrix.
void setColumns(std::span<float[3], 3> columns, const AffineMap& map);  // NOLINT(*-c-arrays)

}  // namespace gput::ops
