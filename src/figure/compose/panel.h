#pragma once

#include "figure/compose/scene.h"
#include "ops/pointwise/expression.h"
#include "ops/reduce/regions.h"
#include "ops/reduce/value_range.h"
#include "ops/render/sampler.h"
#include "ops/reslice/grid.h"

namespace gput::figure {

enum class Plane { Axial, Coronal, Sagittal };

// The LPS directions that point right and down in this plane, in the radiological convention.
std::array<Vector3, 2> directionsOf(Plane plane);

// The anatomical letters, such as R and L, for the plane's left, right, top and bottom edges.
std::string_view sideLettersOf(Plane plane);

// The coordinate that is constant in this plane: 0 for x, 1 for y or 2 for z.
inline size_t normalOf(Plane plane) { return 2 - static_cast<size_t>(plane); }

// A box whose edges run along the LPS axes.
struct Bounds {
  Vector3 low, high;

  [[nodiscard]] bool meets(const Bounds& other) const;

  // The smallest box that holds both.
  [[nodiscard]] Bounds hull(const Bounds& other) const;
};

// Measures the non-zero voxels of one channel. Unset if there are none.
std::optional<ops::Region> measureMask(Graph& graph, Array mask);

// One slice view of a figure: a rectangle of square pixels, placed in LPS world coordinates.
struct Panel {
  Plane plane;
  Vector3 centre;
  double pixelSize;
  std::array<int64_t, 2> size;

  // The same rectangle, with `factor` times as many pixels on each side.
  [[nodiscard]] Panel finer(int64_t factor) const {
    return {plane,
            centre,
            pixelSize / static_cast<double>(factor),
            {factor * size[0], factor * size[1]}};
  }
};

// The map from a scene's voxel indices to LPS world coordinates. The axes of a scene with no
// orientation are taken to run along L, P and S.
class Placement {
 public:
  explicit Placement(const Scene& scene);

  // Places an overlay in this scene's world. Throws Error if their geometries cannot be reconciled.
  [[nodiscard]] Placement of(const Scene& overlay) const;

  // For an array that is one voxel thick: the nearest anatomical plane, into which it is rotated.
  [[nodiscard]] std::optional<Plane> onlyPlane() const { return onlyPlane_; }

  // The grid as the file states it, with its unit and whether it has an orientation.
  [[nodiscard]] const Geometry& grid() const { return grid_; }
  [[nodiscard]] bool statesSpacing(size_t axis = 0) const { return statesSpacing_[axis]; }

  [[nodiscard]] Vector3 centre() const;
  [[nodiscard]] double extentAlong(const Vector3& direction) const;
  [[nodiscard]] bool contains(const Vector3& point) const;

  // The distance in which a line in this direction crosses one voxel.
  [[nodiscard]] double stepAlong(const Vector3& direction) const;

  // The bounds of the whole volume.
  [[nodiscard]] Bounds bounds() const;

  // The bounds of one channel's non-zero voxels, or, roughly, of those above `level`. Unset if
  // there are none.
  [[nodiscard]] std::optional<Bounds> boundsOfMask(Graph& graph, Array mask) const;
  [[nodiscard]] std::optional<Bounds> boundsAbove(Graph& graph, Array channel, double level) const;

  // The map from this array's voxel indices to the other's.
  [[nodiscard]] AffineMap toIndicesOf(const Placement& other) const {
    return other.toLps_.inverse() * toLps_;
  }

  // Each converts to LPS: from a voxel index, or from the coordinates of the header's own space.
  [[nodiscard]] Vector3 pointOfIndex(const Vector3& index) const { return toLps_.ofPoint(index); }
  [[nodiscard]] Vector3 pointOfSpace(const Vector3& point) const;

  // Their inverses.
  [[nodiscard]] Vector3 indexOf(const Vector3& point) const {
    return toLps_.inverse().ofPoint(point);
  }
  [[nodiscard]] Vector3 inOwnSpace(const Vector3& point) const;

  // The centre of the nearest voxel, so that a slice through it needs no interpolation.
  [[nodiscard]] Vector3 snapped(const Vector3& point) const;

  // Resamples one channel onto a panel, with `outside` beyond the volume.
  [[nodiscard]] Array slice(Graph& graph, Array channel, const Panel& panel, ops::Sampler sampler,
                            double outside) const;

  // The same for display: cubic, and averaged where the voxels are finer than the pixels. The
  // result is float, with `range` mapped to 0..1, and NaN outside. A thumbnail is sampled linearly
  // before it is averaged, which is quicker.
  [[nodiscard]] Array sliceValues(Graph& graph, Array channel, ops::ValueRange range,
                                  const Panel& panel, bool isThumbnail = false) const;

  // Resamples one channel by the nearest voxel, with 0 outside, onto a grid with these sizes.
  // `toOther` maps that grid's indices to those of the other placement.
  [[nodiscard]] Array onGridIn(const Placement& other, const Vector3& sizes,
                               const AffineMap& toOther, Graph& graph, Array channel) const;

 private:
  // True if both cover the same box of the world, to within half a voxel.
  [[nodiscard]] bool fillsBoxOf(const Placement& other) const;

  // Samples one channel at up to `most` points a side of the box `within`, and returns the bounds
  // of the points for which `isInside` holds.
  [[nodiscard]] std::optional<Bounds> sampledBounds(
      Graph& graph, Array channel, const Bounds& within, double most, double outside,
      const std::function<ops::Expression(ops::Expression)>& isInside) const;

  // `toLps` places the result, which has the first `dimension` of these sizes.
  [[nodiscard]] Array reslice(Graph& graph, Array channel, const Vector3& sizes, size_t dimension,
                              const AffineMap& toLps, ops::Sampler sampler, double outside) const;

  Geometry grid_;
  std::array<bool, 3> statesSpacing_{};
  AffineMap turn_;
  AffineMap toLps_;
  std::optional<Plane> onlyPlane_;
};

}  // namespace gput::figure
