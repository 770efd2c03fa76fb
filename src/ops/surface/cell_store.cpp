#include "ops/surface/cell_store.h"

#include <array>
#include <numeric>
#include <utility>

#include "base/time_log.h"

namespace gput::ops {
namespace {

constexpr int64_t kCellBytes = sizeof(Cell);

// A chunk of this many is sorted within the caches.
constexpr int64_t kLargestChunk = 1 << 19;
constexpr int64_t kSmallestChunk = 1 << 8;

// One pass of a radix sort, which keeps the order of equal digits.
template <class Digit>
void sortByDigit(std::pmr::vector<Cell>& cells, std::pmr::vector<Cell>& spare, size_t digits,
                 const Digit& digitOf) {
  std::vector<uint32_t> starts(digits);
  for (const Cell& cell : cells) ++starts[digitOf(cell)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  spare.resize(cells.size());
  for (const Cell& cell : cells) spare[starts[digitOf(cell)]++] = cell;
  cells.swap(spare);
}

// Four bits, with two zeros after each.
constexpr std::array<uint32_t, 16> kSpread{0,   1,   8,   9,   64,  65,  72,  73,
                                           512, 513, 520, 521, 576, 577, 584, 585};

}  // namespace

CellStore::Sizes::Sizes(int64_t memory, int64_t mostCells)
    : chunkCells(
          std::min(mostCells, std::clamp(memory / 16 / kCellBytes, kSmallestChunk, kLargestChunk))),
      heldCells(std::min(mostCells, memory / 2 / kCellBytes)) {}

std::vector<int64_t> CellStore::Sizes::buffers() const {
  return {heldCells * kCellBytes, chunkCells * kCellBytes, chunkCells * kCellBytes};
}

void CellStore::add(std::span<const Cell> cells) {
  while (!cells.empty()) {
    const auto some =
        cells.first(std::min<size_t>(cells.size(), sizes_.chunkCells - pending_.size()));
    pending_.reserve(sizes_.chunkCells);
    pending_.insert(pending_.end(), some.begin(), some.end());
    cells = cells.subspan(some.size());
    if (std::ssize(pending_) == sizes_.chunkCells) closeChunk();
  }
}

void CellStore::closeChunk() {
  if (pending_.empty()) return;
  const Range planes{positionOf(pending_.front(), 2), positionOf(pending_.back(), 2) + 1};
  Chunk& chunk = chunks_.emplace_back(Chunk{sortPending(), planes, std::ssize(pending_)});
  if (held_ + chunk.count <= sizes_.heldCells) {
    held_ += chunk.count;
    chunk.held.swap(pending_);
    return;
  }
  const Timed timed("spill");
  if (!file_) file_ = open_();
  chunk.offset = std::exchange(spilledBytes_, spilledBytes_ + chunk.count * kCellBytes);
  file_->write(chunk.offset, std::as_bytes(std::span(pending_)));
  pending_.clear();
}

std::vector<CellStore::Segment> CellStore::sortPending() {
  std::vector<uint32_t> counts;
  Cell anyBits{};
  for (const Cell& cell : pending_) {
    if (numberOf(cell) >= counts.size()) counts.resize(2 * size_t{numberOf(cell)});
    ++counts[numberOf(cell)];
    anyBits.position |= cell.position ^ pending_.front().position;
  }
  std::vector<Segment> segments;
  for (int32_t first = 0; const uint32_t& count : counts) {
    if (count == 0) continue;
    segments.push_back(
        {static_cast<uint32_t>(&count - counts.data()), first, static_cast<int32_t>(count)});
    first += segments.back().count;
  }
  // A small region is compact in any order, and the order within a pair of cells does not matter.
  constexpr uint32_t kSmallRegion = 1024;
  const bool followsCurve = keepsNeighbours_ && std::ranges::max(counts) > kSmallRegion;
  const int32_t varying = positionOf(anyBits, 0) | positionOf(anyBits, 1) | positionOf(anyBits, 2);
  for (int shift = 1; followsCurve && varying >> shift != 0; shift += 4) {
    sortByDigit(pending_, spare_, 8 * (kSpread.back() + 1), [&](const Cell& cell) {
      const auto bitsOf = [&](size_t axis) {
        return kSpread[positionOf(cell, axis) >> shift & 15] << axis;
      };
      return bitsOf(0) | bitsOf(1) | bitsOf(2);
    });
  }
  if (segments.size() > 1)
    sortByDigit(pending_, spare_, counts.size(), [](const Cell& cell) { return numberOf(cell); });
  return segments;
}

std::span<const Cell> CellStore::read(const Chunk& chunk, Range cells,
                                      std::vector<Cell>& room) const {
  if (!chunk.held.empty()) return std::span(chunk.held).subspan(cells.begin, cells.size());
  const Timed timed("spill");
  room.resize(cells.size());
  file_->read(chunk.offset + cells.begin * kCellBytes, std::as_writable_bytes(std::span(room)));
  return room;
}

const CellStore::Segment* CellStore::find(const Chunk& chunk, uint32_t number) {
  const auto found = std::ranges::lower_bound(chunk.segments, number, {}, &Segment::number);
  return found != chunk.segments.end() && found->number == number ? &*found : nullptr;
}

}  // namespace gput::ops
