#pragma once

#include <set>
#include <string>

#include "core/derivation.h"

// The key/values of other programs that depend on an array's axes or values.
namespace gput {

// Names, with N for a number.
using DroppedKeys = std::set<std::string>;

// Whether the header says that its samples name things, and so cannot be averaged.
bool isLabelMap(const Header& header);

// Rewrites the key/values that `output` took from `input`, and removes those that it cannot.
DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output);

}  // namespace gput
