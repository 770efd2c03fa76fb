#pragma once

#include "cmds/parsing/options.h"
#include "ops/pointwise/gamma.h"

// The options of the verbs that work on a range of values.
namespace gput::cmds {

// -min, -max and -blind8. `purpose` ends the sentence "The value that ...".
std::vector<Option> rangeOptions(ops::RangeRequest& range, std::string_view purpose, bool asUnu);

// A value, or a percentage. Throws UsageError.
ops::RangeEnd parseRangeEnd(const std::string& word);

// For -max, where a percentage over 50 is that percentile.
ops::RangeEnd parseRangeTop(const std::string& word);

// `purpose` is the first sentences of its help.
Option windowOption(std::optional<ops::ValueRange>& window, const std::string& purpose);
[[noreturn]] void refuseWindowWithEnds();

Option blindOption(bool& isBlind);
Option gammaOption(ops::Gamma& gamma);

}  // namespace gput::cmds
