#pragma once

#include "engine/pass.h"

namespace gput::app {

// Throws Error if the pass would compute a huge array with over a thousand times as many samples as
// the job's inputs have, which usually comes from a mistyped spacing or size.
void checkGrowth(const engine::Pass& pass, int64_t sourceSamples);

}  // namespace gput::app
