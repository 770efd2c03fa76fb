#include "app/job/store_regions.h"

namespace gput::app {
namespace {

// Returns the first block whose middle lies at or after this fraction of the samples.
int64_t blockAt(const Tiling& blocks, int64_t numerator, int64_t denominator) {
  const int64_t total = blocks.region.count();
  const int64_t wanted =
      total / denominator * numerator + total % denominator * numerator / denominator;
  int64_t number = 0;
  for (int64_t before = 0; number < blocks.count(); ++number) {
    const int64_t size = blocks.tile(number).count();
    if (before + size / 2 >= wanted) break;
    before += size;
  }
  return number;
}

}  // namespace

std::vector<Box> shareOf(const Tiling& blocks, int64_t number, int64_t count) {
  Box grid = blocks.region;
  for (size_t axis = 0; axis < grid.axes.size(); ++axis)
    grid[axis].end = ceilDiv(grid[axis].end, blocks.extents[axis]);
  std::vector<Box> boxes;
  const int64_t end = blockAt(blocks, number + 1, count);
  for (int64_t first = blockAt(blocks, number, count); first < end;) {
    // The most blocks from here on that form a box.
    size_t axis = grid.axes.size() - 1;
    while (first % grid.stride(axis) != 0 || first + grid.stride(axis) > end) --axis;
    const int64_t room = std::min(end, roundUp(first + 1, grid.stride(axis + 1))) - first;
    Box& box = boxes.emplace_back(blocks.tile(first));
    first += room - room % grid.stride(axis);
    std::ranges::transform(box.axes, blocks.tile(first - 1).axes, box.axes.begin(), &Range::hull);
  }
  return boxes;
}

std::vector<Box> columnsOf(const io::StoreLayout& layout, const std::vector<Box>& boxes,
                           int64_t rowSamples, bool areShort) {
  const size_t along = layout.spatialAxes - 1;
  const std::vector<int64_t>& block = layout.blocks.extents;
  std::vector<Box> columns;
  for (const Box& box : boxes) {
    Tiling tiling = Tiling::slabs(box, box.count());
    std::vector<int64_t>& extents = tiling.extents;
    const auto rowOfChunks = [&] {
      return extents[0] * (along > 1 ? extents[1] : 1) * layout.chunks.extents[along];
    };
    while (rowOfChunks() > rowSamples) {
      const size_t wider = along > 1 && extents[1] > block[1] && extents[1] >= extents[0] ? 1 : 0;
      const size_t axis = extents[wider] > block[wider] ? wider : along - 1;
      if (extents[axis] <= block[axis]) break;
      extents[axis] = ceilDiv(ceilDiv(extents[axis], block[axis]), 2) * block[axis];
    }
    if (areShort && tiling.count() > 1)
      std::copy(block.begin() + int64_t(along), block.end(), extents.begin() + int64_t(along));
    for (int64_t number = 0; number < tiling.count(); ++number)
      columns.push_back(tiling.tile(number));
  }
  return columns;
}

}  // namespace gput::app
