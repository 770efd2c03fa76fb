#pragma once

#include "engine/graph.h"
#include "kernels/segment/mask.h"

namespace gput::ops {

// Tests that decide which samples are set in a mask. NaN fails each of them.
MaskTest samplesAbove(double threshold);
MaskTest samplesAtMost(double threshold);
MaskTest nonZeroSamples();

// Samples that round to a non-zero integer.
MaskTest labelledSamples();

MaskTest inverseOf(MaskTest test);

// Packs the result of the test into one bit for each sample. The first axis counts 64-bit words.
Array packMask(Graph& graph, Array input, const MaskTest& test);

// Packs `volumes`, a rearrangement of `input`, but returns null if `input` proves to be a label
// map. A note then tells the user to give `overrule` to have the input treated as a mask.
Array packUnlessLabels(Graph& graph, Array input, Array volumes, const MaskTest& test,
                       std::string_view overrule = "it to `calc 'x != 0'` first");

// The launch size for a kernel that loops with FOR_EACH_OWN or FOR_EACH_IN_ROWS.
gpu::LaunchGrid gridOver(const gpu::Device& device, int64_t count);

// How many of the program's SIMD vectors it takes to hold this many samples.
int64_t vectorsIn(const gpu::Device& device, const gpu::Program& program, int64_t samples);

}  // namespace gput::ops
