#pragma once

#include <cmath>

#include "engine/graph.h"
#include "kernels/segment/distance.h"

namespace gput::ops {

// The settings of an exact Euclidean distance transform, or of a threshold on one.
struct NearestQuery {
  // The voxel size on each axis but the last, which counts volumes. There are at least two.
  std::vector<double> spacings;

  int32_t gives = GIVES_DISTANCES;  // or a mask of what is within, or beyond, the limit

  // The largest squared distance of interest. Where nothing is nearer, the distance is its root.
  double farthest = INFINITY;

  double shortening = 0;  // subtracted from every distance

  // The output type: float or double for distances, and otherwise uchar.
  SampleType type = SampleType::Float;

  // How many samples along an axis lie within the distance limit, if the axis were long enough.
  [[nodiscard]] double reachAlong(size_t axis) const;

  // The type in which squared distances are held between passes.
  [[nodiscard]] SampleType squaresFor(const Header& shape) const;

  // The kernel's argument for the pass along one axis.
  [[nodiscard]] Envelope stepAlong(size_t axis, bool isLast) const;
};

// For each sample, answers `query` about the nearest set bit of `mask`, which packMask made from
// volumes of this shape.
Array findNearest(Graph& graph, Array mask, const Header& shape, const NearestQuery& query);

}  // namespace gput::ops
