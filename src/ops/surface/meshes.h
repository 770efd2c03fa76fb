#pragma once

#include "array/axes/axes.h"
#include "array/geometry/affine_map.h"
#include "engine/graph.h"
#include "ops/surface/triangles.h"

namespace gput::ops {

struct MeshParams {
  // The surface encloses the values above this. If it is unset, the array is a label map.
  std::optional<double> iso;

  bool joinsLabels = false;  // true for one surface round all the labels of each layer
  int64_t smoothing = 0;     // rounds
  AxisHints hints;
};

// The closed surfaces of an array, by marching cubes, in LPS. Their triangles are made on demand.
class Meshes {
 public:
  struct Surface {
    int64_t group;  // counts through the layers, channels and frames
    long double label;
    int64_t vertices = 0;
    int64_t triangles = 0;
  };

  // Runs the passes over the array. Throws Error if its grid has no place in the world.
  Meshes(Graph& graph, Array input, const MeshParams& params);

  // One for each label that has a voxel, or else one for each group, which may be empty.
  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }

  // Returns what hands over a surface, as often as it is called. Smoothing runs a pass now.
  [[nodiscard]] MeshSource open(Graph& graph, size_t surface) const;

 private:
  [[nodiscard]] MeshSource inWorld(MeshSource inVoxels) const;

  std::vector<Surface> surfaces_;
  std::shared_ptr<const CellStore> cells_;
  AffineMap toWorld_;
  float leastCrossing_;
  int64_t smoothing_;
};

}  // namespace gput::ops
