#include "ops/surface/nearest_cells.h"

#include <cmath>

#include "ops/programs.h"

namespace gput::ops {
namespace {

using Chunk = CellStore::Chunk;

// No two cells of the chunks are nearer than the gap between their planes.
double gapBetween(const Chunk& a, const Chunk& b, const Spacings& spacings) {
  double most = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const Range both = a.box[axis].within(b.box[axis]);
    most = std::max(most, static_cast<double>(1 - both.size()) * spacings.along[axis]);
  }
  return most;
}

// Adds the branches above `count` consecutive children.
template <class Child, class Low, class High>
void addBranches(std::vector<Branch>& branches, const std::vector<Child>& children, size_t first,
                 Low low, High high) {
  for (const size_t end = children.size(); first < end; first += BRANCHES) {
    Branch branch{.firstChild = static_cast<int32_t>(first),
                  .children = static_cast<int32_t>(std::min<size_t>(BRANCHES, end - first)),
                  .holdsLeaves = std::is_same_v<Child, Leaf>};
    for (size_t axis = 0; axis < 3; ++axis) {
      // Spare lanes repeat the last child, so that they do not widen the box.
      for (int32_t i = 0; i < BRANCHES; ++i) {
        const Child& child = children[first + std::min(i, branch.children - 1)];
        branch.low[axis][i] = std::ranges::min((child.*low)[axis]);
        branch.high[axis][i] = std::ranges::max((child.*high)[axis]);
      }
    }
    branches.push_back(branch);
  }
}

}  // namespace

NearestCells::NearestCells(gpu::Device& device, const CellStore& targets, size_t regions,
                           const Spacings& spacings)
    : device_(device), targets_(targets), spacings_(spacings), roots_(regions + 1, NO_TREE) {}

std::vector<int64_t> NearestCells::scratch(int64_t chunkCells) {
  // The cells of both chunks, the squares and the trees, on the host and on the device.
  std::vector<int64_t> buffers(6, chunkCells * int64_t{sizeof(Cell)});
  return buffers;
}

std::vector<double> NearestCells::squaresOf(const Chunk& chunk, std::span<const Cell> cells) {
  std::vector<double> squares(cells.size());
  std::ranges::transform(cells, squares.begin(), [](const Cell& cell) {
    return (cell.crossings & IS_SHARED) != 0 ? 0 : INFINITY;
  });
  const auto farthestIn = [&](const CellStore::Segment& segment) {
    return std::ranges::max(std::span(squares).subspan(segment.first, segment.count));
  };
  std::vector<double> farthest(chunk.segments.size());
  std::ranges::transform(chunk.segments, farthest.begin(), farthestIn);

  std::vector<std::pair<double, const Chunk*>> byGap;
  for (const Chunk& other : targets_.chunks()) byGap.emplace_back(gapBetween(chunk, other, spacings_), &other);
  std::ranges::sort(byGap);
  const int64_t bytes = std::ssize(squares) * int64_t{sizeof(double)};
  const gpu::Buffer queries = device_.upload({std::as_bytes(cells), nullptr});
  const gpu::Buffer found = device_.allocate(bytes);
  device_.copy(device_.table(squares), found, {.width = bytes});
  for (const auto& [gap, other] : byGap) {
    std::vector<size_t> sought;
    leaves_.clear();
    branches_.clear();
    for (size_t i = 0; i < chunk.segments.size(); ++i) {
      const uint32_t number = chunk.segments[i].number;
      const CellStore::Segment* const theirs = gap * gap < farthest[i] ? CellStore::find(*other, number) : nullptr;
      if (theirs == nullptr) continue;
      sought.push_back(i);
      roots_[number] = addTree(targets_.read(*other, Range{0, theirs->count} + theirs->first, room_));
    }
    if (sought.empty()) continue;
    constexpr int64_t kGpuQueries = 128;
    const bool isCpu = device_.traits().cpuTraversal;
    device_.launch(surfaceProgram(), "findNearestCells",
                   {{ceilDiv(chunk.count, isCpu ? CPU_QUERIES : 1), 1, 1}, {isCpu ? 1 : kGpuQueries, 1, 1}},
                   {queries, static_cast<int32_t>(chunk.count), device_.table(roots_),
                    device_.table(branches_), device_.table(leaves_), spacings_, found});
    auto* to = reinterpret_cast<std::byte*>(squares.data());
    device_.download(found, bytes)([&](std::span<const std::byte> some) { to = std::ranges::copy(some, to).out; });
    for (const size_t i : sought) {
      roots_[chunk.segments[i].number] = NO_TREE;
      farthest[i] = farthestIn(chunk.segments[i]);
    }
  }
  // The device must be done with the caller's cells.
  device_.finish();
  return squares;
}

int32_t NearestCells::addTree(std::span<const Cell> cells) {
  const size_t firstLeaf = leaves_.size();
  for (size_t first = 0; first < cells.size(); first += BRANCHES) {
    Leaf& leaf = leaves_.emplace_back();
    for (size_t i = 0; i < BRANCHES; ++i) {
      const Cell& cell = cells[std::min(first + i, cells.size() - 1)];
      for (size_t axis = 0; axis < 3; ++axis) leaf.at[axis][i] = positionOf(cell, axis);
    }
  }
  size_t first = branches_.size();
  addBranches(branches_, leaves_, firstLeaf, &Leaf::at, &Leaf::at);
  while (branches_.size() - first > 1) {
    addBranches(branches_, branches_, std::exchange(first, branches_.size()), &Branch::low, &Branch::high);
  }
  return static_cast<int32_t>(first);
}

}  // namespace gput::ops
