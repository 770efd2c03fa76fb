#pragma once

#include <optional>
#include <vector>

#include "core/header.h"

namespace gput {

// Whether the header says, by a kind or a missing direction, that an axis is not spatial.
bool isDeclaredChannel(const Header& header, size_t axis);

// Whether a first axis that the header says nothing of looks like channels, with enough others for
// a picture (2) or a volume (3).
bool looksLikeChannelsFirst(const Header& header, size_t spatialAxes);

// The axes that are, or are not, declared channels.
std::vector<size_t> declaredAxes(const Header& header, bool channels);

// The axis that counts the pictures of a series. It is the last, unless that is a picture's height.
size_t frameAxis(const Header& header);

}  // namespace gput
