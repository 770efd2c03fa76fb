#pragma once

#include "cmds/parsing/options.h"
#include "ops/pointwise/gamma.h"

// The options of the verbs that work on a range of values.
namespace gput::cmds {

// -min, -max and -blind8. `purpose` ends the sentence "The value that ...".
Options rangeOptions(ops::RangeParams& range, std::string_view purpose, const Policies& policies);

// Parses a value, or a percentage such as 0.5%. Throws UsageError.
ops::RangeEnd parseRangeEnd(const std::string& word);

// The same for -max, where a percentage over 50 means that percentile.
ops::RangeEnd parseRangeTop(const std::string& word);

// --window, by name or by centre and width. `purpose` begins its help.
Option windowOption(std::optional<ops::ValueRange>& window, const std::string& purpose);
// Throws the UsageError for --window together with -min or -max.
[[noreturn]] void refuseWindowWithEnds();

// -blind8, which takes an 8-bit type's whole range instead of measuring the values.
Option blindOption(bool& isBlind);
Option gammaOption(ops::Gamma& gamma);

}  // namespace gput::cmds
