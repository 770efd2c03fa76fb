#pragma once

#include "base/text.h"
#include "ops/pointwise/calculation.h"

namespace gput::cmds {

inline constexpr size_t kLongestExpression = 4096;
inline constexpr int kDeepestNesting = 64;

// True if the word can name an array in an expression.
bool isName(std::string_view word);

// Replaces each tab and line end by a space, so column numbers stay the same.
std::string onOneLine(std::string_view text);

// Parses an expression of `calc`. The result refers to each array by its index in `names`. Throws a
// UsageError that points at the column of the mistake.
ops::Syntax parseExpression(std::string_view text, const Words& names);

}  // namespace gput::cmds
