#pragma once

#include "engine/graph.h"
#include "kernels/segment/mask.h"

namespace gput::ops {

// NaN is neither above nor at most anything, and counts as zero.
MaskTest samplesAbove(double threshold);
MaskTest samplesAtMost(double threshold);
MaskTest nonZeroSamples();

// Those that round to a label.
MaskTest labelledSamples();

MaskTest inverseOf(MaskTest test);

// The first axis of the result counts words. It is small enough to stay for a later pass.
Array packMask(Graph& graph, Array input, const MaskTest& test);

// Likewise for the `volumes` of `input`, or else null when that is a label map. `overrule` tells
// the user how to have it taken for a mask.
Array packUnlessLabels(Graph& graph, Array input, Array volumes, const MaskTest& test,
                       std::string_view overrule = "it to `calc 'x != 0'` first");

// A grid for FOR_EACH_OWN and FOR_EACH_IN_ROWS.
gpu::Grid gridOver(const gpu::Device& device, int64_t count);

// How many of a program's vectors hold these samples.
int64_t vectorsIn(const gpu::Device& device, const gpu::Program& program, int64_t samples);

}  // namespace gput::ops
