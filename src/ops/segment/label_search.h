#pragma once

#include "ops/segment/nearest.h"

// Distance searches in label maps. The arrays must have the shape that Volumes gives. The time
// grows with the distances that are found.
namespace gput::ops {

// For each sample, answers `query` about the nearest sample with another label. The distance is 0
// in the background: label 0 and, with `skipsNegatives`, negative labels too.
Array findOtherLabel(Graph& graph, Array labels, const NearestQuery& query,
                     bool skipsNegatives = false);

// Gives each sample in the uchar mask `region` its nearest label; the lowest label wins a tie. The
// region must include the labels, and the straight path from each of its samples to its label.
Array spreadLabels(Graph& graph, Array labels, Array region, const NearestQuery& query);

// Takes `inside` where the uchar mask is non-zero, and `outside` elsewhere. Null stands for 0.
Array chooseLabels(Graph& graph, Array mask, Array inside, Array outside);

}  // namespace gput::ops
