#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Rounds, and unless it clamps refuses what the type cannot hold. As unu, it cuts toward zero and
// wraps round. To the same type it copies bits.
Array cast(Graph& graph, Array input, SampleType type, bool clamps, bool asUnu = false);

}  // namespace gput::ops
