#include "ops/segment/numbering.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace gput::ops {
namespace {

uint32_t asLabel(int64_t number) {
  if (!std::in_range<uint32_t>(number)) {
    throw Error("there are over {} components; give --min-size",
                std::numeric_limits<uint32_t>::max());
  }
  return static_cast<uint32_t>(number);
}

// Of two that weigh the same, the earlier comes first.
template <class Weights>
void keepHeaviest(std::vector<uint32_t>& candidates, const Weights& weights, int64_t most) {
  const auto end = candidates.begin() + std::min(most, std::ssize(candidates));
  std::ranges::partial_sort(candidates, end, [&](uint32_t a, uint32_t b) {
    return weights[a] != weights[b] ? weights[a] > weights[b] : a < b;
  });
  candidates.erase(end, candidates.end());
}

}  // namespace

void Numbering::add(const Census& block) {
  blocks_.push_back({listed_.size(), unlisted_});
  std::vector<uint32_t> entryOf = chooseListed(block);
  for (int64_t component = 0; component < block.count; ++component) {
    if (entryOf[component] == 0) {
      unlisted_ += countsOn(block.weights, component) ? 1 : 0;
      continue;
    }
    entryOf[component] = asLabel(std::ssize(listed_));
    listed_.push_back({static_cast<uint32_t>(component), entryOf[component], asLabel(unlisted_)});
    if (selection_.weighs()) weights_.push_back(block.weights[component]);
  }
  for (size_t run = 0; run < block.inFirstPlane.size(); ++run) {
    const uint32_t a = rootOf(onSeam_[run]);
    const uint32_t b = rootOf(entryOf[block.inFirstPlane[run]]);
    listed_[std::max(a, b)].parent = std::min(a, b);
  }
  onSeam_ = block.inLastPlane;
  for (uint32_t& component : onSeam_) component = entryOf[component];
}

void Numbering::settle() {
  for (size_t entry = 0; entry < listed_.size(); ++entry) {
    // Parents come first, so theirs are roots by now.
    const uint32_t root = listed_[entry].parent = listed_[listed_[entry].parent].parent;
    if (selection_.weighs() && root != entry) weights_[root] += weights_[entry];
  }
  selection_.heaviest > 0 ? numberByWeight() : numberInOrder();
  for (Listed& entry : listed_) entry.number = listed_[entry.parent].number;
}

std::vector<uint32_t> Numbering::tableFor(size_t block, int64_t count,
                                          const std::vector<uint32_t>& weights) const {
  std::vector<uint32_t> table(count);
  auto last = static_cast<uint32_t>(blocks_[block].numbered);
  size_t entry = blocks_[block].listed;
  const size_t end = endOf(block);
  for (int64_t component = 0; component < count; ++component) {
    if (entry < end && listed_[entry].component == component) {
      table[component] = listed_[entry++].number;
      last = std::max(last, table[component]);
    } else if (countsOn(weights, component)) {
      table[component] = ++last;
    }
  }
  return table;
}

// 1 for each component to list.
std::vector<uint32_t> Numbering::chooseListed(const Census& block) const {
  std::vector<uint32_t> isListed(block.count);
  if (selection_.heaviest > 0) {
    std::vector<uint32_t> heaviest(block.count);
    std::iota(heaviest.begin(), heaviest.end(), 0);
    keepHeaviest(heaviest, block.weights, selection_.heaviest);
    for (const uint32_t component : heaviest) isListed[component] = 1;
  }
  for (const uint32_t component : block.inFirstPlane) isListed[component] = 1;
  for (const uint32_t component : block.inLastPlane) isListed[component] = 1;
  return isListed;
}

bool Numbering::countsOn(const std::vector<uint32_t>& weights, int64_t component) const {
  return !selection_.weighs() ||
         (selection_.heaviest == 0 && weights[component] >= selection_.leastWeight);
}

bool Numbering::isNumberedRoot(size_t entry) const {
  return listed_[entry].parent == entry &&
         (!selection_.weighs() || weights_[entry] >= selection_.leastWeight);
}

size_t Numbering::endOf(size_t block) const {
  return block + 1 < blocks_.size() ? blocks_[block + 1].listed : listed_.size();
}

uint32_t Numbering::rootOf(uint32_t entry) {
  while (listed_[entry].parent != entry) {
    entry = listed_[entry].parent = listed_[listed_[entry].parent].parent;
  }
  return entry;
}

void Numbering::numberInOrder() {
  int64_t roots = 0;
  for (size_t block = 0; block < blocks_.size(); ++block) {
    blocks_[block].numbered += roots;
    for (size_t entry = blocks_[block].listed; entry < endOf(block); ++entry) {
      uint32_t& number = listed_[entry].number;
      number = isNumberedRoot(entry) ? asLabel(number + ++roots) : 0;
    }
  }
  asLabel(unlisted_ + roots);
}

void Numbering::numberByWeight() {
  std::vector<uint32_t> roots;
  for (uint32_t entry = 0; entry < listed_.size(); ++entry) {
    if (isNumberedRoot(entry)) roots.push_back(entry);
  }
  keepHeaviest(roots, weights_, selection_.heaviest);
  uint32_t number = 0;
  for (const uint32_t root : roots) listed_[root].number = ++number;
}

}  // namespace gput::ops
