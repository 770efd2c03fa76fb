#pragma once

#include "array/axes/axes.h"
#include "engine/graph.h"

namespace gput::ops {

struct DistanceParams {
  // Samples above this are the object. If unset it is 0, and each label is a separate object.
  std::optional<double> threshold;

  // True to measure the depth inside the object, instead of the distance to it.
  bool inverts = false;

  bool isSigned = false;  // true for the distance minus the depth

  // True to measure between voxel centres. If false, half the mean spacing is subtracted.
  bool isBetweenCentres = false;

  SampleType type = SampleType::Float;
  AxisHints hints;

  // True for unu's rules: any axis with a spacing counts, labels merge, and no result is infinite.
  bool ignoresMeaning = false;
};

// Returns the Euclidean distance from each sample to the object, in each channel and frame.
Array distanceTransform(Graph& graph, Array input, const DistanceParams& params);

}  // namespace gput::ops
