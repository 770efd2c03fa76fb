#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Toward zero, and wrapping round unless it clamps. To the same type it copies bits.
Array cast(Graph& graph, Array input, SampleType type, bool clamps);

}  // namespace gput::ops
