#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

struct DistanceParams {
  // Without one it is 0, and the labels of a label map lie outside each other.
  std::optional<double> threshold;

  // Whether the other samples are the inside, and not those above the threshold.
  bool inverts = false;

  bool isSigned = false;

  // Otherwise, as in unu, distances are shorter by half the mean spacing.
  bool isBetweenCentres = false;

  SampleType type = SampleType::Float;
  AxisHints hints;

  // Measures over all the axes that have a spacing, whatever they mean, and never gives infinity.
  bool ignoresMeaning = false;
};

// The Euclidean distance to the nearest sample inside, within each volume.
Array distanceTransform(Graph& graph, Array input, const DistanceParams& params);

}  // namespace gput::ops
