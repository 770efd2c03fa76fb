#pragma once

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "engine/graph.h"

namespace gput::ops {

// The longest axis that these operations accept, as docs/formats.md states.
inline constexpr int64_t kLongestMaskAxis = 50'000'000;

// Scanners and other programs round their spacings by up to this fraction.
inline constexpr double kSpacingLeeway = 1e-4;

// Rearranges an array into a plain list of volumes, one for each channel and frame, so that an
// operation need handle only that shape. restore() undoes it.
class Volumes {
 public:
  // `axes` are the axes of one volume. The result has `sizes`, which are their sizes with any sizes
  // of 1 inserted, and then an axis that counts volumes.
  Volumes(Graph& graph, Array input, std::vector<size_t> axes, std::vector<int64_t> sizes);

  // Uses the sizes of `axes`. A 1-D array gets a first axis of size 1.
  Volumes(Graph& graph, Array input, const std::vector<size_t>& axes);

  [[nodiscard]] Array array() const { return array_; }
  [[nodiscard]] const Header& shape() const { return array_->header(); }

  // Gives `result`, which has the shape of array(), the input's axes and header.
  [[nodiscard]] Array restore(Array result, std::string content,
                              const Derivation& derivation = {}) const;

 private:
  [[nodiscard]] Array withSizes(Array array, const std::vector<size_t>& axes) const;

  Graph& graph_;
  const Header& header_;
  std::vector<size_t> order_;
  bool isReordered_;
  Array array_;
};

// The sizes of `axes`, followed by sizes of 1; and volumes of those sizes.
std::array<int64_t, 3> sizesAlong(const Header& header, const std::vector<size_t>& axes);
Volumes asThreeAxes(Graph& graph, Array array, const std::vector<size_t>& axes);

// The spatial axes. Notes a guess about channels, and throws Error if no axis is spatial.
std::vector<size_t> spatialAxesOf(Graph& graph, const Header& header, const AxisHints& hints);

// The derivation of a result whose labels keep their names, and spread by up to `reaches` voxels
// along `axes`.
Derivation keepingLabels(const Header& header, const std::vector<size_t>& axes = {},
                         const std::vector<double>& reaches = {});

// The size of a voxel along each axis, or 1 if the grid has no spacing. A missing axis, or one of a
// single sample, gets the finest. Throws Error if only some of the others have a spacing.
Vector3 spacingsOf(const Geometry& grid);

// Converts a length to the unit of spacingsOf. A count of voxels is along the finest axis.
double worldLengthOf(const Length& length, const Geometry& grid);

// Throws Error unless the axes are at right angles.
void checkUnsheared(const Geometry& grid);

}  // namespace gput::ops
