#pragma once

#include "cmds/usage.h"

namespace gput::app {

// Calls the setter of each option that `words` use. Throws UsageError for an unknown, missing or
// malformed option, and for a repeated one unless `lastUseWins`.
void parseOptions(const cmds::Options& options, const Words& words, bool lastUseWins);

}  // namespace gput::app
