#include <gtest/gtest.h>

#include "app/job/store_regions.h"
#include "io/formats/zarr/pyramid.h"

namespace gput {
namespace {

io::zarr::Pyramid pyramidOf(const std::vector<int64_t>& sizes, double sliceSpacing = 1) {
  Header header = makeHeader(SampleType::UShort, sizes);
  for (Axis& axis : header.axes) axis = {.size = axis.size, .spacing = 1, .kind = "domain"};
  header.axes.back().spacing = sliceSpacing;
  return io::zarr::Pyramid(io::zarr::StoredAxes(header));
}

// Returns how many of the boxes hold each block, and checks that none holds only a part of one.
std::vector<int> coverage(const Tiling& blocks, const std::vector<Box>& boxes) {
  std::vector<int> counts(blocks.count());
  for (const Box& box : boxes) {
    blocks.forEachTouching(box, [&](int64_t number) {
      EXPECT_TRUE(box.contains(blocks.tile(number)));
      ++counts[number];
    });
  }
  return counts;
}

TEST(Pyramid, NoShardHasSamplesOfTwoBlocks) {
  for (const auto& pyramid :
       {pyramidOf({257, 1000, 129}), pyramidOf({5000, 3000, 40}, 7), pyramidOf({90000, 70000}),
        pyramidOf({3, 9000, 2}), pyramidOf({20000, 20000, 9000})}) {
    for (size_t number = 1; number < pyramid.levels.size(); ++number) {
      const auto& level = pyramid.levels[number];
      const auto& base = pyramid.levels[(number - 1) / pyramid.depth * pyramid.depth];
      for (size_t axis = 0; axis < level.factors.size(); ++axis) {
        EXPECT_EQ(level.shardSizes[axis] % level.chunks.extents[axis], 0);
        const int64_t covered = level.shardSizes[axis] * level.factors[axis] / base.factors[axis];
        const int64_t size = base.chunks.region[axis].size();
        EXPECT_EQ(std::min(covered, size), std::min(pyramid.blockSizes[axis], size));
      }
    }
  }
}

TEST(Pyramid, AHugeVolumeGetsLargerShards) {
  EXPECT_EQ(pyramidOf({2048, 2048, 2560}).blockSizes, (std::vector<int64_t>{256, 256, 128}));
  EXPECT_EQ(pyramidOf({20000, 20000, 9000}).blockSizes, (std::vector<int64_t>{1024, 1024, 512}));
}

TEST(StoreRegions, EachBlockBelongsToOneTaskAndOneColumn) {
  const Box whole{{{0, 1300}, {0, 700}, {0, 390}, {0, 2}}};
  const io::StoreLayout layout{{whole, {64, 64, 32, 1}}, {whole, {256, 256, 128, 1}}, 3};
  const std::vector<int> once(layout.blocks.count(), 1);
  for (const int64_t tasks : {1, 2, 7, 24, 1000}) {
    std::vector<Box> all;
    for (int64_t task = 0; task < tasks; ++task) {
      int64_t samples = 0;
      for (const Box& box : app::shareOf(layout.blocks, task, tasks))
        samples += all.emplace_back(box).count();
      EXPECT_LE(std::abs(samples - whole.count() / tasks), layout.blocks.tileSamples());
    }
    EXPECT_EQ(coverage(layout.blocks, all), once);
    for (const int64_t rowSamples : {0, 1 << 23, 1 << 30}) {
      for (const bool areShort : {false, true}) {
        const std::vector<Box> columns = app::columnsOf(layout, all, rowSamples, areShort);
        EXPECT_EQ(coverage(layout.blocks, columns), once);
        for (const Box& column : columns)
          EXPECT_LE(column.stride(2), std::max<int64_t>(rowSamples / 32, int64_t{256} * 256));
      }
    }
  }
}

}  // namespace
}  // namespace gput
