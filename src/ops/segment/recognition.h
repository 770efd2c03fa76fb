#pragma once

#include <optional>
#include <string_view>

#include "array/values/value_kind.h"
#include "engine/graph.h"

namespace gput::ops {

// Most label maps do not say that they are. These judge an array by its header, and else by samples
// at fixed places, so that a file and a pipe get one verdict under any limit on memory. A Mask has
// at most two values, which need not be 0 and 1.

// Reads as many samples as it takes to be sure.
ValueKind recogniseValues(Graph& graph, Array input);

// From under a million samples. Unset also when only all of them could tell, as for a large mask.
std::optional<ValueKind> glanceAtValues(Graph& graph, Array input);

// Marks a label map that its header does not declare, with a note that says what to type to
// `overrule` that, as "-k linear". Any other array is returned as it is.
Array recogniseLabels(Graph& graph, Array input, std::string_view overrule);

// For the indices of a picture with a palette: a label map, if they look like one or if the command
// counts two `axes`, and else their colours. Three `axes` give a label map a first one of size 1,
// where the colours would be. Any other array is returned as it is.
Array labelsOrColours(Graph& graph, Array input, size_t axes, std::string_view overrule);

// Throws Error for RGB, whose red, green and blue would pass for layers of labels.
void refuseColoursAsLabels(Array labels);

}  // namespace gput::ops
