#pragma once

#include "base/text.h"
#include "ops/pointwise/calculation.h"

namespace gput::cmds {

inline constexpr size_t kLongestExpression = 4096;
inline constexpr int kDeepestNesting = 64;

// Whether an array can be called so.
bool isName(std::string_view word);

// Tabs and line ends become spaces, so each column stays where it is.
std::string onOneLine(std::string_view text);

// calc's language. An array is known by its place in `names`. Throws a UsageError that points at
// the column.
ops::Syntax parseExpression(std::string_view text, const Words& names);

}  // namespace gput::cmds
