#pragma once

#include <vector>

#include "cmds/command.h"

namespace gput::app {

// Calls the `set` of each option that the words use. Throws UsageError.
void parseOptions(const std::vector<cmds::Option>& options, const Words& words);

}  // namespace gput::app
