#pragma once

#include "cmds/usage.h"

namespace gput::app {

// Calls the setter of each option that `words` use. Throws UsageError for an unknown, missing or
// malformed option, and for a repeated one unless `lastUseWins`.
void parseOptions(const cmds::Options& options, const Words& words, bool lastUseWins);

// Throws UsageError for a word that no option takes.
[[noreturn]] void refuseStrayWord(std::string_view word);

}  // namespace gput::app
