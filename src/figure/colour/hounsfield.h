#pragma once

#include "engine/graph.h"

namespace gput::figure {

// True for a CT in Hounsfield units, by its header or else by its values. That may take a pass.
bool isInHounsfieldUnits(Graph& graph, Array scan);

}  // namespace gput::figure
