#pragma once

#include "engine/budget.h"
#include "engine/pass.h"
#include "engine/progress.h"

namespace gput::engine {

// Runs a pass that only hands a source's bytes to a Sink, as after `reshape`, without a device.
// Returns false, having done nothing, for any other pass.
bool relay(const Pass& pass, const Budget& budget, Progress& progress);

}  // namespace gput::engine
