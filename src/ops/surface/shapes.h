#pragma once

#include "array/geometry/geometry.h"
#include "ops/reduce/regions.h"

namespace gput::ops {

// The shape of a region, in world units. A grid with only two axes of several voxels is a picture:
// its area is a perimeter, and it has no middle axis.
struct Shape {
  double area;
  double sphericity;
  double diameter;  // between voxel centres

  // Of the ellipsoid with the same second moments: major, middle and minor.
  Vector3 axes;

  bool touchesEdge;

  // The indices of its first voxel with the greatest value. NaN if none is finite.
  Vector3 peak;
};

// Throws Error for a grid on which shapes or surface distances cannot be measured.
void checkMeasurable(const Geometry& grid);

// Returns each region's Shape, from a pass over inputs that had `isReadAgain`. Check their grid
// first.
std::vector<Shape> findShapes(Graph& graph, const Regions& regions);

}  // namespace gput::ops
