#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace gput::ops {

// Batcher's merge exchange: putting each pair of positions in order sorts any `count` values.
std::vector<std::pair<int, int>> sortingNetwork(int count);

// The body of pickPair in kernels/rank/rank.cl, for a window of these odd widths. The compiler
// drops the steps that the median does not depend on.
std::string medianNetwork(const std::array<int, 3>& widths);

}  // namespace gput::ops
