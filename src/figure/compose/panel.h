#pragma once

#include "figure/compose/scene.h"
#include "ops/reduce/value_range.h"
#include "ops/render/sampler.h"
#include "ops/reslice/grid.h"

namespace gput::figure {

enum class Plane { Axial, Coronal, Sagittal };

// The LPS directions that point right and down in this plane, in the radiological convention.
std::array<Vector3, 2> directionsOf(Plane plane);

// The anatomical letters, such as R and L, for the plane's left, right, top and bottom edges.
std::string_view sideLettersOf(Plane plane);

// One slice view of a figure: a rectangle of square pixels, placed in LPS world coordinates.
struct Panel {
  Plane plane;
  Vector3 centre;
  double pixelSize;
  std::array<int64_t, 2> size;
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

  [[nodiscard]] Vector3 centre() const;
  [[nodiscard]] double extentAlong(const Vector3& direction) const;
  [[nodiscard]] bool contains(const Vector3& point) const;

  // Each converts to LPS: from a voxel index, or from the coordinates of the header's own space.
  [[nodiscard]] Vector3 pointOfIndex(const Vector3& index) const { return toLps_.ofPoint(index); }
  [[nodiscard]] Vector3 pointOfSpace(const Vector3& point) const;

  // The centre of the nearest voxel, so that a slice through it needs no interpolation.
  [[nodiscard]] Vector3 snapped(const Vector3& point) const;

  // Each resamples one channel onto a panel. Values become floats, with `range` mapped to 0..1 and
  // NaN outside the volume. Labels keep their numbers, with 0 outside.
  [[nodiscard]] Array sliceValues(Graph& graph, Array channel, ops::ValueRange range,
                                  const Panel& panel) const;
  [[nodiscard]] Array sliceLabels(Graph& graph, Array layer, const Panel& panel) const;

 private:
  // True if both cover the same box of the world, to within half a voxel.
  [[nodiscard]] bool fillsBoxOf(const Placement& other) const;

  [[nodiscard]] Array slice(Graph& graph, Array channel, const Panel& panel, ops::Sampler sampler,
                            double background) const;

  Geometry grid_;
  AffineMap turn_;
  AffineMap toLps_;
  std::optional<Plane> onlyPlane_;
};

}  // namespace gput::figure
