#include "ops/segment/bricks.h"

#include <bit>

#include "ops/programs.h"

namespace gput::ops {
namespace {

constexpr int64_t kDirtyBytes = BRICK_COLUMNS * sizeof(uint32_t);
constexpr int64_t kGpuBrickGroup = 256;

// A launch takes the most urgent of every this many waiting bricks. Water that comes over a high
// pass then seldom spreads far before lower water overtakes it.
constexpr int64_t kWaitingForEachTaken = 3;

// The bricks of a window and those beside it.
int64_t slotsForWindow(const Tiling& windows) {
  int64_t slots = windows.tileSamples();
  for (size_t axis = 0; axis < 3; ++axis) {
    const int64_t extent = windows.extents[axis];
    slots +=
        windows.tileSamples() / extent * std::min<int64_t>(2, windows.region[axis].size() - extent);
  }
  return slots;
}

Tiling windowsFor(const Box& all, int64_t slots) {
  Tiling windows = Tiling::slabs(all, all.count());
  while (slotsForWindow(windows) > slots) {
    const auto longest = std::ranges::max_element(windows.extents);
    windows.cut(longest - windows.extents.begin(), *longest - 1);
  }
  return windows;
}

}  // namespace

BrickGrid::BrickGrid(const Header& volume, SampleType keyType, const std::array<uint32_t, 3>& steps)
    : key(keyType), shape{} {
  // Bricks of a thin or small volume are thin or small too, and those of a picture are wide.
  const auto evenShare = [](int64_t size, int64_t most) {
    return static_cast<int32_t>(ceilDiv(size, ceilDiv(size, most)));
  };
  shape.rows = evenShare(volume.axes[1].size, BRICK_ROWS);
  shape.planes = evenShare(volume.axes[2].size, BRICK_COLUMNS / 2);
  shape.vectors =
      evenShare(ceilDiv(volume.axes[0].size, BRICK_LANES), BRICK_COLUMNS / shape.planes);
  std::ranges::copy(steps, shape.steps);
  extents = {int64_t{shape.vectors} * BRICK_LANES, shape.rows, shape.planes};
  for (size_t axis = 0; axis < 3; ++axis) {
    all.axes.push_back({0, ceilDiv(volume.axes[axis].size, extents[axis])});
  }
}

int64_t BrickGrid::brickBytes() const {
  return extents[0] * extents[1] * extents[2] * (2 * sizeOf(key) + 1);
}

int64_t BrickGrid::leastSlots() const { return slotsForWindow({all, {1, 1, 1}}); }

std::vector<int64_t> BrickGrid::scratch(int64_t slots) const {
  return {slots * brickBytes(), all.count() * kDirtyBytes,
          slots < all.count() ? 2 * brickBytes() : 0};
}

Bricks::Bricks(gpu::Device& device, const SpillOpener& openFile, BrickGrid grid, int64_t slots)
    : device_(device),
      program_(floodProgram(grid.key)),
      grid_(std::move(grid)),
      slots_(slots),
      pool_(device, openFile, grid_.brickBytes(), grid_.all.count(), slots),
      dirty_(device.allocate(grid_.all.count() * kDirtyBytes)),
      fractions_(device),
      windows_(windowsFor(grid_.all, slots)),
      waiting_(windows_.count()),
      urgencies_(grid_.all.count(), NOT_WOKEN) {}

void Bricks::load(const Box& bricks, const FloodBox& voxels, const gpu::Buffer& heights,
                  const gpu::Buffer& seeds, const gpu::Buffer& mask) {
  onColumns("loadBricks", bricks, bytesOf({0, 3}), false,
            {voxels, heights, seeds, mask, fractions_.buffer()});
}

void Bricks::findLabels() {
  for (int64_t window = 0; window < windows_.count(); ++window) {
    onColumns("linkToLowest", windows_.tile(window), bytesOf({2, 3}), true);
  }
  for (int64_t window = windows_.count(); window-- > 0;) {
    onColumns("drainBricks", windows_.tile(window), bytesOf({0, 1}), false);
  }
  relax(false);
}

void Bricks::paint(const Box& bricks, const FloodBox& voxels, const gpu::Buffer& out) {
  onColumns("paintBricks", bricks, {}, false, {voxels, out});
}

Range Bricks::bytesOf(Range planes) const {
  const int64_t voxels = grid_.extents[0] * grid_.extents[1] * grid_.extents[2];
  return (planes * voxels * sizeOf(grid_.key)).within({0, grid_.brickBytes()});
}

Bricks::Numbers Bricks::numbersIn(const Box& bricks) const {
  Numbers numbers;
  Tiling{grid_.all, {1, 1, 1}}.forEachTouching(
      bricks, [&](int64_t number) { numbers.push_back(static_cast<int32_t>(number)); });
  return numbers;
}

std::array<int64_t, 3> Bricks::placeOf(int32_t number) const {
  const int64_t row = number / grid_.all[0].end;
  return {number % grid_.all[0].end, row % grid_.all[1].end, row / grid_.all[1].end};
}

int64_t Bricks::windowOf(int32_t number) const {
  const std::array place = placeOf(number);
  int64_t window = 0;
  for (size_t axis = 3; axis-- > 0;) {
    const int64_t extent = windows_.extents[axis];
    window = window * ceilDiv(grid_.all[axis].end, extent) + place[axis] / extent;
  }
  return window;
}

// Bricks that look beside them all lie in one window, and so fit together.
void Bricks::inBatches(const Numbers& numbers, const Box& frame, Range changed, bool looksBeside,
                       const std::function<void(const std::vector<BrickTask>&)>& work) {
  std::vector<BrickTask> tasks;
  for (const int32_t number : numbers) {
    BrickTask& task = tasks.emplace_back(BrickTask{pool_.fetch(number, changed), number});
    const std::array place = placeOf(number);
    for (int side = 0; side < SIDES; ++side) {
      const size_t axis = side / 2;
      const int64_t step = side % 2 * 2 - 1;
      const bool exists = looksBeside && grid_.all[axis].contains(Range{0, 1} + place[axis] + step);
      task.corner[axis] =
          static_cast<int32_t>((place[axis] - frame[axis].begin) * grid_.extents[axis]);
      task.numbersBeside[side] = static_cast<int32_t>(number + step * grid_.all.stride(axis));
      task.slotsBeside[side] = exists ? pool_.fetch(task.numbersBeside[side]) : NO_SLOT;
    }
    if (std::ssize(tasks) == slots_) work(std::exchange(tasks, {}));
  }
  if (!tasks.empty()) work(tasks);
}

void Bricks::launch(const std::string& kernel, const std::vector<BrickTask>& tasks,
                    const gpu::LaunchGrid& items, const std::vector<gpu::Argument>& more) {
  const gpu::Buffer table = device_.table(tasks);
  std::vector<gpu::Argument> arguments{pool_.buffer(), dirty_, grid_.shape, table,
                                       static_cast<int32_t>(tasks.size())};
  arguments.insert(arguments.end(), more.begin(), more.end());
  device_.launch(program_, kernel, items, arguments);
}

void Bricks::onColumns(const std::string& kernel, const Box& bricks, Range changed,
                       bool looksBeside, const std::vector<gpu::Argument>& more) {
  const int64_t columns = int64_t{grid_.shape.vectors} * grid_.shape.planes;
  const int64_t group = device_.traits().cpuTraversal ? 1 : BRICK_COLUMNS;
  inBatches(numbersIn(bricks), bricks, changed, looksBeside,
            [&](const std::vector<BrickTask>& tasks) {
              launch(kernel, tasks, {{std::ssize(tasks) * columns, 1, 1}, {group, 1, 1}}, more);
            });
}

void Bricks::relax(bool findsLevels) {
  for (int32_t number = 0; number < grid_.all.count(); ++number) wake(number, 0);
  // A window of the first round is a neighbour of the one before, whose bricks are still at hand.
  for (Numbers& waiting : waiting_) relaxWindow(waiting, findsLevels);
  while (true) {
    std::optional<int32_t> first;
    for (const Numbers& waiting : waiting_) {
      for (const int32_t number : waiting) {
        if (!first || urgencies_[number] < urgencies_[*first]) first = number;
      }
    }
    if (!first) return;
    relaxWindow(waiting_[windowOf(*first)], findsLevels);
  }
}

// A launch takes bricks of one colour of a chessboard, so that no two are neighbours.
void Bricks::relaxWindow(Numbers& waiting, bool findsLevels) {
  const bool isCpu = device_.traits().cpuTraversal;
  const int64_t group =
      isCpu ? 1 : std::min(kGpuBrickGroup, device_.largestGroup(program_, "relaxBricks"));
  const auto urgencyOf = [&](int32_t number) { return urgencies_[number]; };
  for (int64_t colour = 0; !waiting.empty(); colour ^= 1) {
    const auto first = std::partition(waiting.begin(), waiting.end(), [&](int32_t number) {
      const auto [x, y, z] = placeOf(number);
      return (x + y + z) % 2 != colour;
    });
    const std::span ready(first, waiting.end());
    const int64_t count =
        std::min(std::ssize(ready),
                 std::max(device_.info().computeUnits, std::ssize(ready) / kWaitingForEachTaken));
    std::ranges::nth_element(ready, ready.end() - count, std::greater(), urgencyOf);
    Numbers taken(ready.end() - count, ready.end());
    waiting.resize(waiting.size() - count);
    std::ranges::sort(taken);
    for (const int32_t number : taken) urgencies_[number] = NOT_WOKEN;
    inBatches(taken, grid_.all, bytesOf({0, findsLevels ? 1 : 2}), true,
              [&](const std::vector<BrickTask>& tasks) {
                const int64_t bytes = std::ssize(tasks) * SIDES * int64_t{sizeof(uint32_t)};
                const gpu::Buffer woken = device_.allocate(bytes);
                launch("relaxBricks", tasks,
                       {{std::ssize(tasks) * group, 1, 1}, {group, 1, 1}, true},
                       {int32_t{findsLevels}, woken});
                const auto offers = gpu::receive<uint32_t>(device_.download(woken, bytes));
                for (size_t i = 0; i < offers.size(); ++i) {
                  if (offers[i] != NOT_WOKEN)
                    wake(tasks[i / SIDES].numbersBeside[i % SIDES], offers[i]);
                }
              });
  }
}

void Bricks::wake(int32_t number, uint32_t urgency) {
  if (urgencies_[number] == NOT_WOKEN) waiting_[windowOf(number)].push_back(number);
  urgencies_[number] = std::min(urgencies_[number], urgency);
}

}  // namespace gput::ops
