#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace gput::ops {

// Returns Batcher's sorting network: the pairs to compare and swap to sort `count` values.
std::vector<std::pair<int, int>> sortingNetwork(int count);

// Returns OpenCL C for the body of pickPair in kernels/rank/rank.cl: the medians of two
// neighbouring windows of these odd widths. The compiler drops comparisons that they do not need.
std::string medianNetwork(const std::array<int, 3>& widths);

}  // namespace gput::ops
