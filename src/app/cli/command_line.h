#pragma once

#include "app/batch/request.h"

namespace gput::app {

// Returns the words of each command in a chain. Throws UsageError for a stray `then`.
std::vector<Words> splitAtThen(const Words& words);

// Parses and checks a whole command line, without the program's name. Throws UsageError.
Request parseCommandLine(const Words& words, const cmds::Policies& policies = {},
                         const io::Policies& filePolicies = {});

}  // namespace gput::app
