#include "ops/rank/median_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace gput::ops {
namespace {

// Declares NAME0, NAME1 and so on as the sorted keys of some planes of the window.
std::string sortPlanes(char name, const std::array<int, 3>& widths, int firstPlane, int planes) {
  const int area = widths[0] * widths[1];
  std::string code;
  for (int i = 0; i < area * planes; ++i) {
    code += fmt::format("V(KEY) {}{} = KEY_AT({}, {}, {}); ", name, i, i % widths[0],
                        i % area / widths[0], firstPlane + i / area);
  }
  for (const auto& [low, high] : sortingNetwork(area * planes)) {
    code += fmt::format("ORDER({0}{1}, {0}{2}) ", name, low, high);
  }
  return code;
}

// The key of rank k in two sorted lists is the least, over all ways of taking k + 1 keys from
// their starts, of the greatest one taken.
std::string pickMedian(int slot, char own, int ownCount, int sharedCount) {
  const int taken = (ownCount + sharedCount + 1) / 2;
  std::string code = fmt::format("pair[{}] = KEY_HIGHEST; ", slot);
  for (int mine = std::max(0, taken - sharedCount); mine <= std::min(ownCount, taken); ++mine) {
    const std::string ownKey = fmt::format("{}{}", own, mine - 1);
    const std::string sharedKey = fmt::format("s{}", taken - mine - 1);
    code += fmt::format("pair[{0}] = LESSER(pair[{0}], GREATER({1}, {2})); ", slot,
                        mine > 0 ? ownKey : sharedKey, mine < taken ? sharedKey : ownKey);
  }
  return code;
}

}  // namespace

std::vector<std::pair<int, int>> sortingNetwork(int count) {
  std::vector<std::pair<int, int>> pairs;
  const int top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))) / 2;
  for (int bit = top; bit > 0; bit /= 2) {
    for (int span = top, distance = bit, wanted = 0; distance > 0; span /= 2) {
      for (int i = 0; i + distance < count; ++i) {
        if ((i & bit) == wanted) pairs.emplace_back(i, i + distance);
      }
      distance = span - bit;
      wanted = bit;
    }
  }
  return pairs;
}

std::string medianNetwork(const std::array<int, 3>& widths) {
  const int area = widths[0] * widths[1];
  const int depth = widths[2];
  return sortPlanes('s', widths, 1, depth - 1) + sortPlanes('a', widths, 0, 1) +
         pickMedian(0, 'a', area, area * (depth - 1)) + sortPlanes('b', widths, depth, 1) +
         pickMedian(1, 'b', area, area * (depth - 1));
}

}  // namespace gput::ops
