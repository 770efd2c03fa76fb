#pragma once

#include "engine/graph.h"

namespace gput::app {

// A slip of the decimal point or of the unit would fill the disk, or run for days. Throws Error
// when a pass would make an array that is both huge and out of all proportion to the job's inputs.
void checkGrowth(const Graph& graph);

}  // namespace gput::app
