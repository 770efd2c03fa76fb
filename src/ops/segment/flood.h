#pragma once

#include "engine/graph.h"
#include "kernels/segment/flood.h"

namespace gput::ops {

// The inputs of a flood. All have one shape: three spatial axes, and one that counts volumes.
struct Terrain {
  Array heights;  // NaN is never flooded

  // If not null, only voxels where it is neither 0 nor NaN are flooded. With `maskHoldsRegions` it
  // is a label map, and water never passes from one label to another.
  Array mask = nullptr;
  bool maskHoldsRegions = false;

  std::array<double, 3> spacings{1, 1, 1};
};

// The watershed from the labels of `seeds`, in their type. It runs a pass.
Array floodFromSeeds(Graph& graph, const Terrain& terrain, Array seeds);

// Fills each basin of ushort heights to `dynamic` above its bottom, or until it overflows into a
// deeper one. Gives a uchar: DRY, IN_LAKE, or AT_BOTTOM of a lake that has its full depth.
Array fillBasins(Graph& graph, const Terrain& terrain, int32_t dynamic);

}  // namespace gput::ops
