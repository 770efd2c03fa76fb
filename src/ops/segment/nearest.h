#pragma once

#include <cmath>

#include "engine/graph.h"
#include "kernels/segment/distance.h"

namespace gput::ops {

// What to say of the nearest sample of some kind.
struct NearestQuery {
  // For each axis but the last, which counts volumes. There are at least two.
  std::vector<double> spacings;

  int32_t gives = GIVES_DISTANCES;

  // A square. With nothing to find, distances are the root of this one.
  double farthest = INFINITY;

  double shortening = 0;

  // Of the result: float or double for distances, and otherwise uchar.
  SampleType type = SampleType::Float;

  // How many samples along an axis may lie within `farthest`, if it were long enough.
  [[nodiscard]] double reachAlong(size_t axis) const;

  // The type that squares are kept in.
  [[nodiscard]] SampleType squaresFor(const Header& shape) const;

  // The step that takes in one axis.
  [[nodiscard]] Envelope stepAlong(size_t axis, bool isLast) const;
};

// Of the samples that are set in `mask`, which was packed from volumes of this shape.
Array findNearest(Graph& graph, Array mask, const Header& shape, const NearestQuery& query);

}  // namespace gput::ops
