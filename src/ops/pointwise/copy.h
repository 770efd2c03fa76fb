#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Converts to another type, rounding to the nearest value. Overflow is an error unless it `clamps`.
// If it `truncates`, it converts as C does instead. A cast to the same type copies the bits.
Array cast(Graph& graph, Array input, SampleType type, bool clamps, bool truncates = false);

}  // namespace gput::ops
