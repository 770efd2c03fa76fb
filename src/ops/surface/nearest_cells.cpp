#include "ops/surface/nearest_cells.h"

#include <bit>
#include <cmath>
#include <utility>

#include "ops/programs.h"

namespace gput::ops {
namespace {

using Chunk = CellStore::Chunk;

// No two cells of the chunks are nearer than the gap between their planes.
double gapBetween(const Chunk& a, const Chunk& b, const Spacings& spacings) {
  return static_cast<double>(std::max<int64_t>(0, 1 - a.planes.within(b.planes).size())) *
         spacings.along[2];
}

// The places of the leaves and branches of some trees, and the branches to make at each level.
struct Forest {
  // Adds a tree over the segment's cells, and returns its root.
  int32_t add(const CellStore::Segment& segment) {
    auto count = static_cast<int32_t>(ceilDiv(segment.count, BRANCHES));
    int32_t first = std::exchange(leaves, leaves + count);
    for (size_t level = 0; level == 0 || count > 1; ++level) {
      const int32_t firstMade = branches;
      for (int32_t child = 0; child < count; child += BRANCHES) {
        const int32_t cell = child * BRANCHES;
        const int32_t cells = level > 0 ? 0 : std::min(BRANCHES * BRANCHES, segment.count - cell);
        levels[level].push_back({branches++, first + child,
                                 std::min<int32_t>(BRANCHES, count - child), segment.first + cell,
                                 cells});
      }
      first = firstMade;
      count = branches - firstMade;
    }
    return first;
  }

  int32_t leaves = 0, branches = 0;
  std::array<std::vector<BranchTask>, MOST_TREE_LEVELS> levels;
};

}  // namespace

NearestCells::NearestCells(gpu::Device& device, const CellStore& targets, size_t regions,
                           const Spacings& spacings)
    : device_(device), targets_(targets), spacings_(spacings), regions_(regions) {}

std::vector<int64_t> NearestCells::scratch(int64_t chunkCells) {
  // The cells of both chunks, the squares and the trees, on the host and on the device.
  std::vector<int64_t> buffers(5, chunkCells * int64_t{sizeof(Cell)});
  return buffers;
}

std::vector<double> NearestCells::squaresOf(const Chunk& chunk, std::span<const Cell> cells) {
  std::vector<double> squares(cells.size());
  std::ranges::transform(cells, squares.begin(), [](const Cell& cell) {
    return (cell.crossings & IS_SHARED) != 0 ? 0 : INFINITY;
  });
  const auto farthestIn = [&](const CellStore::Segment& segment) {
    // Doubles that are not negative sort as their bits do, which are quicker to compare.
    uint64_t most = 0;
    for (const double square : std::span(squares).subspan(segment.first, segment.count)) {
      most = std::max(most, std::bit_cast<uint64_t>(square));
    }
    return std::bit_cast<double>(most);
  };
  std::vector<double> farthest(chunk.segments.size());
  std::ranges::transform(chunk.segments, farthest.begin(), farthestIn);

  std::vector<std::pair<double, const Chunk*>> byGap;
  for (const Chunk& other : targets_.chunks())
    byGap.emplace_back(gapBetween(chunk, other, spacings_), &other);
  std::ranges::sort(byGap);
  const int64_t bytes = std::ssize(squares) * int64_t{sizeof(double)};
  const gpu::Buffer queries = device_.upload({std::as_bytes(cells), nullptr});
  const gpu::Buffer found = device_.allocate(bytes);
  device_.copy(device_.table(squares), found, {.width = bytes});
  for (const auto& [gap, other] : byGap) {
    const double least = std::max(gap, std::ranges::min(spacings_.along));
    std::vector<size_t> sought;
    std::vector<CellStore::Segment> theirs;
    for (size_t i = 0; i < chunk.segments.size(); ++i) {
      if (least * least >= farthest[i]) continue;
      if (const CellStore::Segment* const same =
              CellStore::find(*other, chunk.segments[i].number)) {
        sought.push_back(i);
        theirs.push_back(*same);
      }
    }
    if (sought.empty()) continue;
    search(queries, chunk.count, *other, theirs, found);
    auto* to = reinterpret_cast<std::byte*>(squares.data());
    device_.download(found, bytes)([&](std::span<const std::byte> some) {
      std::memcpy(std::exchange(to, to + some.size()), some.data(), some.size());
    });
    for (const size_t i : sought) farthest[i] = farthestIn(chunk.segments[i]);
  }
  // The device must be done with the caller's cells.
  device_.finish();
  return squares;
}

void NearestCells::search(const gpu::Buffer& queries, int64_t count, const Chunk& chunk,
                          const std::vector<CellStore::Segment>& segments,
                          const gpu::Buffer& squares) {
  constexpr int64_t kGpuItems = 128;
  const bool isCpu = device_.traits().cpuTraversal;
  const auto launch = [&](const std::string& kernel, int64_t items,
                          const std::vector<gpu::Argument>& arguments) {
    device_.launch(surfaceProgram(), kernel, {{items, 1, 1}, {isCpu ? 1 : kGpuItems, 1, 1}},
                   arguments);
  };
  Forest forest;
  std::vector<int32_t> roots(regions_ + 1, NO_TREE);
  for (const CellStore::Segment& segment : segments) roots[segment.number] = forest.add(segment);
  const gpu::Buffer cells =
      device_.upload({std::as_bytes(targets_.read(chunk, {0, chunk.count}, room_)), nullptr});

  // Sizes that seldom change let the device reuse its buffers.
  const auto roomFor = [&](size_t bytes) {
    return device_.allocate(static_cast<int64_t>(std::bit_ceil(bytes)));
  };
  const gpu::Buffer branches = roomFor(forest.branches * sizeof(Branch));
  const gpu::Buffer leaves = roomFor(forest.leaves * sizeof(Leaf));
  for (const std::vector<BranchTask>& tasks : forest.levels) {
    if (tasks.empty()) break;
    launch("makeBranches", std::ssize(tasks),
           {cells, device_.table(tasks), static_cast<int32_t>(tasks.size()), branches, leaves});
  }
  launch("findNearestCells", ceilDiv(count, isCpu ? CPU_QUERIES : 1),
         {queries, static_cast<int32_t>(count), device_.table(roots), branches, leaves, spacings_,
          squares});
}

}  // namespace gput::ops
