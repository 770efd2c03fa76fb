#include <gmock/gmock.h>

#include "array/tiling.h"

namespace gput {
namespace {

const Box kVolume{{{0, 10}, {0, 7}, {0, 5}}};

TEST(Box, SlabRoundABoxIsWholeOnItsFasterAxes) {
  EXPECT_EQ((Box{{{2, 4}, {1, 3}, {4, 5}}}.slabIn(kVolume)), (Box{{{0, 10}, {1, 3}, {4, 5}}}));
  EXPECT_TRUE((Box{{{2, 4}, {1, 2}, {4, 5}}}.isSlabOf(kVolume)));
  EXPECT_FALSE((Box{{{0, 10}, {1, 3}, {3, 5}}}.isSlabOf(kVolume)));
}

TEST(Tiling, SlabsFollowEachOtherInFileOrder) {
  for (const int64_t most : {1, 4, 10, 35, 70, 200, 1000}) {
    const Tiling slabs = Tiling::slabs(kVolume, most);
    int64_t next = 0;
    for (int64_t number = 0; number < slabs.count(); ++number) {
      const Box slab = slabs.tile(number);
      ASSERT_TRUE(slab.isSlabOf(kVolume) && slab.count() <= most);
      ASSERT_EQ(kVolume.offsetOf(slab), next);
      next += slab.count();
    }
    EXPECT_EQ(next, kVolume.count());
    EXPECT_EQ(Tiling::slabs(kVolume, slabs.tileSamples()), slabs);
  }
}

TEST(Tiling, FindsTheTilesThatABoxTouches) {
  std::vector<int64_t> touched;
  Tiling{kVolume, {4, 4, 5}}.forEachTouching({{{4, 9}, {3, 5}, {0, 1}}},
                                             [&](int64_t number) { touched.push_back(number); });
  EXPECT_THAT(touched, testing::ElementsAre(1, 2, 4, 5));
}

}  // namespace
}  // namespace gput
