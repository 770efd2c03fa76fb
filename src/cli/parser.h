#pragma once

#include <vector>

#include "cmds/command.h"

namespace gput::cli {

// Calls the `set` of each option that the words use. Throws UsageError.
void parseOptions(const std::vector<cmds::Option>& options, const cmds::Words& words);

}  // namespace gput::cli
