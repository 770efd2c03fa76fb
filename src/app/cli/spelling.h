#pragma once

#include <algorithm>
#include <string>

#include "base/text.h"
#include "cmds/command.h"

namespace gput::app {

// Readings of an Option's `names` and `values`, for the parser and for the manual.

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

// "-s, --size W H".
inline std::string heading(const cmds::Option& option) {
  const bool hasBoth = !isOperand(option) && !option.values.empty();
  return join(namesOf(option), ", ") + (hasBoth ? " " : "") + option.values;
}

}  // namespace gput::app
