#pragma once

#include <optional>
#include <string_view>

#include "array/values/value_kind.h"
#include "engine/graph.h"

namespace gput::ops {

// Most label maps do not say so in their headers. These functions go by the header if it declares a
// kind, and else by samples at fixed positions, so that a file and a pipe get the same verdict
// under any --memory. A Mask has at most two values, which need not be 0 and 1.

// Classifies the array, reading as many samples as it takes to be sure.
ValueKind recogniseValues(Graph& graph, Array input);

// The same from under a million samples. Unset if those cannot tell, as for a large mask.
std::optional<ValueKind> glanceAtValues(Graph& graph, Array input);

// The same from a few compact boxes, the first at the centre. If each has at most two values, the
// array is taken for a Mask.
ValueKind recogniseFromPatches(Graph& graph, Array input);

// For an array that may be too large to compute or read twice. It goes by how the array was made,
// else by the start and the patches of a large one, and only then by all of it.
ValueKind recogniseCheaply(Graph& graph, Array input);

// If the samples look like labels, marks the header so, with a note that tells the user to give
// `overrule` (as "-k linear") if that is wrong. Any other array is returned unchanged.
Array recogniseLabels(Graph& graph, Array input, std::string_view overrule);

// The same for an array that is about to be interpolated. It also marks a mask that blending would
// give other values: any but one of integers 0 and 1, or a picture in black and white.
Array recogniseLabelsOrMask(Graph& graph, Array input, std::string_view overrule);

// True if none of the first samples of a file is at or below `value`. It takes no pass, and is
// false for an array that would need one.
bool startsAbove(Array input, double value);

// For a picture with a palette, returns its indices as a label map if they look like one, or if the
// command's options are for two `axes`; otherwise its colours. If they are for three, a label map
// gets a first axis of size 1. Any other array is returned unchanged.
Array labelsOrColours(Graph& graph, Array input, size_t axes, std::string_view overrule);

// Throws Error for an RGB array, whose three channels would be mistaken for layers of labels.
void refuseColoursAsLabels(Array labels);

}  // namespace gput::ops
