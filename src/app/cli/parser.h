#pragma once

#include <vector>

#include "cmds/command.h"

namespace gput::app {

// Calls the `set` of each option that the words use. Throws UsageError, also for one that
// is given twice, unless the last use is to win, as in unu.
void parseOptions(const std::vector<cmds::Option>& options, const Words& words, bool lastUseWins);

}  // namespace gput::app
