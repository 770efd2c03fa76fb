#include "base/pool.h"

#include <gtest/gtest.h>

namespace gput {
namespace {

TEST(Pool, ReusesAFreeBufferOfASimilarSizeUntilItHasLongBeenIdle) {
  int allocations = 0;
  Pool<int> pool([&](int64_t) { return std::make_shared<int>(++allocations); });
  const std::shared_ptr<int> held = pool.take(90);
  EXPECT_EQ(*pool.take(90), 2);
  EXPECT_EQ(*pool.take(60), 2);
  EXPECT_EQ(*pool.take(91), 3);
  for (int i = 0; i < 50; ++i) EXPECT_EQ(*pool.take(59), 4);
  EXPECT_EQ(*pool.take(90), 5);
}

}  // namespace
}  // namespace gput
