#pragma once

#include "cmds/command.h"

namespace gput::unu {

// For each option of a Usage: the values that were typed, or nothing if it was not used.
using GivenValues = std::vector<std::optional<Words>>;

// Returns a command that has Teem run the verb of `parsed`, whose leftToTeem must be set. `outputs`
// are the files of -o if Teem writes them itself. `followsThen` is false for a chain's first step.
std::unique_ptr<cmds::Command> makeTeemCommand(const cmds::Command& parsed,
                                               const cmds::Usage& usage, const GivenValues& given,
                                               const Words& outputs, bool followsThen);

}  // namespace gput::unu
