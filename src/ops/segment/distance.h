#pragma once

#include "core/axes.h"
#include "core/length.h"
#include "engine/graph.h"

namespace gput::ops {

struct Distancing {
  double threshold = 0;

  // Whether the samples at most the threshold are the inside, and not those above it.
  bool inverts = false;

  bool isSigned = false;

  // Otherwise, as in unu, distances are shorter by half the mean spacing.
  bool isBetweenCentres = false;

  SampleType type = SampleType::Float;
};

// The Euclidean distance to the nearest sample inside, over the axes that have a spacing, or over
// all where none has.
Array distanceTransform(Graph& graph, Array input, const Distancing& request);

enum class BallStep { Dilate, Erode };

// Of the non-zero samples, as uchar 0 or 1. Nothing outside the array counts.
Array applyBall(Graph& graph, Array input, const std::vector<BallStep>& steps, const Length& radius,
                const AxisHints& hints);

}  // namespace gput::ops
