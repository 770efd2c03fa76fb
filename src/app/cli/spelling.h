#pragma once

#include <algorithm>

#include "cmds/usage.h"

namespace gput::app {

// These interpret the `names` and `values` strings of an Option, for the parser and the manual.

inline bool isOperand(const cmds::Option& option) { return option.names.empty(); }

inline bool isList(const cmds::Option& option) { return option.values.ends_with("..."); }

inline bool isValueOptional(const cmds::Option& option) { return option.values.starts_with('['); }

inline bool isLastOptional(const cmds::Option& option) { return option.values.ends_with(']'); }

inline Words namesOf(const cmds::Option& option) {
  return isOperand(option) ? Words{} : split(option.names, ',');
}

inline int valueCount(const cmds::Option& option) {
  return option.values.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(option.values, ' '));
}

inline int leastValueCount(const cmds::Option& option) {
  return valueCount(option) - (isLastOptional(option) ? 1 : 0);
}

// Returns the name that messages and JobIo use: the option's first, or an operand's placeholder.
inline std::string shownName(const cmds::Option& option) {
  return isOperand(option) ? option.values : namesOf(option).front();
}

// Returns the option as help lists it: "-s, --size W H".
inline std::string heading(const cmds::Option& option) {
  const bool hasBoth = !isOperand(option) && !option.values.empty();
  return join(namesOf(option), ", ") + (hasBoth ? " " : "") + option.values;
}

}  // namespace gput::app
