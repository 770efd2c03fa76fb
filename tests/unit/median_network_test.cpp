#include "ops/rank/median_network.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace gput::ops {
namespace {

bool sorts(const std::vector<std::pair<int, int>>& network, std::vector<int> values) {
  for (const auto& [low, high] : network) {
    if (values[high] < values[low]) std::swap(values[low], values[high]);
  }
  return std::ranges::is_sorted(values);
}

// A network that sorts all sequences of zeros and ones sorts anything.
TEST(SortingNetwork, SortsEveryShortBinarySequence) {
  for (int count = 1; count <= 11; ++count) {
    const auto network = sortingNetwork(count);
    for (int bits = 0; bits < 1 << count; ++bits) {
      std::vector<int> values(count);
      for (int i = 0; i < count; ++i) values[i] = bits >> i & 1;
      ASSERT_TRUE(sorts(network, values)) << count << " values, bits " << bits;
    }
  }
}

TEST(SortingNetwork, SortsShufflesOfEveryWindowSize) {
  std::mt19937 random(1);
  for (int count = 12; count <= 125; ++count) {
    const auto network = sortingNetwork(count);
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    for (int trial = 0; trial < 20; ++trial) {
      std::shuffle(values.begin(), values.end(), random);
      ASSERT_TRUE(sorts(network, values)) << count << " values";
    }
  }
}

}  // namespace
}  // namespace gput::ops
