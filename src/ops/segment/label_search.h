#pragma once

#include "ops/segment/nearest.h"

// These take label maps in the shape of Volumes. Their time grows with the distances that they
// find.
namespace gput::ops {

// Of the nearest sample that lacks a sample's own label. From the background that is itself.
Array findOtherLabel(Graph& graph, Array labels, const NearestQuery& query,
                     bool skipsNegatives = false);

// Gives each sample of `region` the nearest label, and of those the least. The region, a uchar, has
// to hold the labels, and every sample that lies between one of its own and that one's label.
Array spreadLabels(Graph& graph, Array labels, Array region, const NearestQuery& query);

// By a uchar. Either may be null, for background.
Array chooseLabels(Graph& graph, Array mask, Array inside, Array outside);

}  // namespace gput::ops
