#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/derivation.h"

// The key/values of other programs that depend on an array's axes or values.
namespace gput {

// Names, with N for a number.
using DroppedKeys = std::set<std::string>;

// Without the blanks round it.
std::optional<std::string> valueOfKey(const Header& header, std::string_view key);

// Whether the header says that its samples name things, and so cannot be averaged.
bool isLabelMap(const Header& header);

// Rewrites the key/values that `output` took from `input`, and removes those that it cannot.
DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output);

}  // namespace gput
