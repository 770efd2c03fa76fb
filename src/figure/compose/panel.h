#pragma once

#include "figure/compose/scene.h"
#include "ops/reduce/value_range.h"
#include "ops/render/sampler.h"
#include "ops/reslice/grid.h"

namespace gput::figure {

enum class Plane { Axial, Coronal, Sagittal };

// The picture's right and down, in LPS.
std::array<Vector3, 2> directionsOf(Plane plane);

// Those of its left, right, top and bottom edges.
std::string_view sideLettersOf(Plane plane);

// A rectangle of square pixels in LPS.
struct Panel {
  Plane plane;
  Vector3 centre;
  double pixelSize;
  std::array<int64_t, 2> size;
};

// Where a scene's voxels lie in LPS. One with no orientation is taken to be stored that way.
class Placement {
 public:
  explicit Placement(const Scene& scene);

  // That of an overlay. Throws Error when the headers cannot be reconciled.
  [[nodiscard]] Placement of(const Scene& overlay) const;

  // Set for an array that is one voxel thick. It is turned to lie in that plane exactly.
  [[nodiscard]] std::optional<Plane> onlyPlane() const { return onlyPlane_; }

  [[nodiscard]] Vector3 centre() const;
  [[nodiscard]] double extentAlong(const Vector3& direction) const;
  [[nodiscard]] bool contains(const Vector3& point) const;

  [[nodiscard]] Vector3 pointOfIndex(const Vector3& index) const { return toLps_.ofPoint(index); }
  [[nodiscard]] Vector3 pointOfSpace(const Vector3& point) const;

  // The centre of the nearest voxel, so that a slice shows samples rather than blends of them.
  [[nodiscard]] Vector3 snapped(const Vector3& point) const;

  // Of one of the scene's channels. Values come as floats that run from 0 to 1 over `range`, with
  // NaN outside. Labels have 0 there.
  [[nodiscard]] Array sliceValues(Graph& graph, Array channel, ops::ValueRange range,
                                  const Panel& panel) const;
  [[nodiscard]] Array sliceLabels(Graph& graph, Array layer, const Panel& panel) const;

 private:
  // To within half a voxel.
  [[nodiscard]] bool fillsBoxOf(const Placement& other) const;

  [[nodiscard]] Array slice(Graph& graph, Array channel, const Panel& panel, ops::Sampler sampler,
                            double background) const;

  Geometry grid_;
  AffineMap turn_;
  AffineMap toLps_;
  std::optional<Plane> onlyPlane_;
};

}  // namespace gput::figure
