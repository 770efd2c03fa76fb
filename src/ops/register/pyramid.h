#pragma once

#include <map>

#include "array/geometry/affine_map.h"
#include "base/error.h"
#include "engine/graph.h"
#include "ops/convolve/axis_filter.h"

namespace gput::ops {

// The scans themselves cannot be aligned.
class NoFit : public Error {
 public:
  using Error::Error;
};

using Sizes3 = std::array<int64_t, 3>;

// A grid of voxels in the space where two scans are aligned. A 2-D one has a single slice, at z =
// 0.
struct PlacedGrid {
  Sizes3 sizes;
  AffineMap toWorld;

  [[nodiscard]] int64_t count() const { return sizes[0] * sizes[1] * sizes[2]; }
  [[nodiscard]] bool isFlat() const { return sizes[2] == 1; }
  [[nodiscard]] size_t dimensions() const { return isFlat() ? 2 : 3; }
  [[nodiscard]] double spacing(size_t axis) const { return length(toWorld.columns[axis]); }
  [[nodiscard]] double finestSpacing() const;
  [[nodiscard]] double voxelVolume() const { return std::abs(determinantOf(toWorld)); }

  // Returns on how many of the grid's faces a voxel lies.
  [[nodiscard]] size_t facesAt(const Sizes3& at) const;

  // Returns a grid over the same extent.
  [[nodiscard]] PlacedGrid resized(const Sizes3& newSizes) const;

  // The same with about this spacing. An axis that is coarser already stays as it is.
  [[nodiscard]] PlacedGrid coarsened(double newSpacing) const;

  // The same with about `most` voxels at most.
  [[nodiscard]] PlacedGrid limitedTo(int64_t most) const;
};

// An array of three axes and no other fields, with its grid.
struct PlacedVolume {
  Array array;
  PlacedGrid grid;
};

// A scan is aligned at no finer a grid than has this many voxels. docs/registration.md states it.
inline constexpr int64_t kMostWorkingVoxels = int64_t{1} << 25;

// Unset for an axis that is left alone.
using Samplings = std::array<std::optional<Sampling>, 3>;

// Resamples the first three axes to floats, with a polynomial `curve` of Teem's. NaN is missing.
Array resampled(Graph& graph, Array input, const Samplings& samplings, const char* curve);

// The same, onto another grid over the scan's extent. Thick slices are blurred enough, so an axis
// that is much coarser than another and keeps its size is left alone.
Array onGrid(Graph& graph, const PlacedVolume& scan, const PlacedGrid& grid, const char* curve);

// A scan at any resolution, as floats between 0 and 1. NaN is missing.
class Pyramid {
 public:
  // Takes two passes. Throws NoFit, which calls the scan `role`, if it is constant or empty.
  Pyramid(Graph& graph, const PlacedVolume& scan, std::string_view role);

  [[nodiscard]] const PlacedGrid& grid() const { return finest_.grid; }

  // Returns the scan on another grid over its extent, smoothed to suit that. It is computed once.
  PlacedVolume level(const PlacedGrid& grid);

  // Returns the scan as it is, if the grid is its own.
  PlacedVolume sharpLevel(const PlacedGrid& grid);

 private:
  Graph* graph_;
  PlacedVolume finest_;
  std::map<Sizes3, Array> levels_;
};

}  // namespace gput::ops
