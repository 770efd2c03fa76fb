#include "ops/segment/numbering.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/range.h"
#include "kernels/segment/mask.h"

namespace gput::ops {
namespace {

constexpr uint32_t kNoPlace = std::numeric_limits<uint32_t>::max();
constexpr int64_t kNoId = -1;

uint64_t bitOfId(int64_t id) { return uint64_t{1} << id % WORD_BITS; }

}  // namespace

void Numbering::add(const BlockComponents& found) {
  std::vector<uint32_t> places = joinAtSeam(found.inFirstPlane);
  const int64_t continued = std::ssize(places);
  const Id firstNew = blocks_.empty() ? 0 : blocks_.back().endNew;
  PlaneBlock& block = blocks_.emplace_back(
      PlaneBlock{std::vector<Id>(continued), firstNew, firstNew + found.count - continued});
  numbered_.resize(ceilDiv(block.endNew, WORD_BITS));
  const auto componentAt = [&](int64_t i) {
    return Component{firstNew + i - continued, found.weights.empty() ? 0 : found.weights[i],
                     found.labels.empty() ? 0 : found.labels[i]};
  };
  for (int64_t i = 0; i < continued; ++i) {
    open_[places[i]].weight += componentAt(i).weight;
    block.continued[i] = open_[places[i]].id;
  }

  std::vector<Component> stillOpen;
  std::vector<uint32_t> placeOfOpen(open_.size(), kNoPlace);
  std::vector<uint32_t> placeOfNew(found.count, kNoPlace);
  onSeam_.clear();
  for (const uint32_t i : found.inLastPlane) {
    uint32_t& place = i < continued ? placeOfOpen[places[i]] : placeOfNew[i];
    if (place == kNoPlace) {
      place = static_cast<uint32_t>(stillOpen.size());
      stillOpen.push_back(i < continued ? open_[places[i]] : componentAt(i));
    }
    onSeam_.push_back(place);
  }
  for (size_t i = 0; i < open_.size(); ++i) {
    if (placeOfOpen[i] == kNoPlace && open_[i].id != kNoId) close(open_[i]);
  }
  for (int64_t i = continued; i < found.count; ++i) {
    if (placeOfNew[i] == kNoPlace) close(componentAt(i));
  }
  open_ = std::move(stillOpen);
}

void Numbering::settle() {
  keepHeaviest();
  for (const Component& component : heaviest_) markNumbered(component.id);
  int64_t count = 0;
  numberedBefore_.reserve(numbered_.size());
  for (const uint64_t word : numbered_) {
    numberedBefore_.push_back(static_cast<uint32_t>(count));
    count += std::popcount(word);
  }
  if (!std::in_range<uint32_t>(count)) {
    throw Error("a uint cannot number {} components; give --min-size", count);
  }
  numberByRank_.resize(heaviest_.size());
  uint32_t number = 0;
  for (const Component& component : heaviest_) numberByRank_[rankOf(component.id)] = ++number;

  // Each goes into a lower id, whose own merger is settled by then.
  std::ranges::sort(mergers_, {}, &Merger::id);
  for (Merger& merger : mergers_) merger.into = survivorOf(merger.into);
}

std::vector<uint32_t> Numbering::tableFor(size_t block) const {
  const auto& [continued, firstNew, endNew] = blocks_[block];
  std::vector<uint32_t> table;
  table.reserve(continued.size() + (endNew - firstNew));
  for (const Id id : continued) table.push_back(ownNumberOf(survivorOf(id)));
  auto merger = firstMergerFrom(firstNew);
  for (Id id = firstNew; id < endNew; ++id) {
    const bool isMerged = merger != mergers_.end() && merger->id == id;
    table.push_back(ownNumberOf(isMerged ? merger++->into : id));
  }
  return table;
}

std::vector<uint32_t> Numbering::joinAtSeam(const std::vector<uint32_t>& inFirstPlane) {
  std::vector<uint32_t> parents(open_.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto rootOf = [&](uint32_t place) {
    while (parents[place] != place) place = parents[place] = parents[parents[place]];
    return place;
  };
  std::vector<uint32_t> places;
  for (size_t run = 0; run < inFirstPlane.size(); ++run) {
    // Components count in the order of their first runs.
    if (inFirstPlane[run] == places.size()) places.push_back(onSeam_[run]);
    uint32_t earlier = rootOf(places[inFirstPlane[run]]);
    uint32_t later = rootOf(onSeam_[run]);
    if (earlier == later) continue;
    if (open_[later].id < open_[earlier].id) std::swap(earlier, later);
    parents[later] = earlier;
    open_[earlier].weight += open_[later].weight;
    mergers_.push_back({std::exchange(open_[later].id, kNoId), open_[earlier].id});
  }
  for (uint32_t& place : places) place = rootOf(place);
  return places;
}

void Numbering::close(const Component& component) {
  if (component.weight < selection_.leastWeight) {
    dropsLight_ = true;
    return;
  }
  if (selection_.heaviest == 0) return markNumbered(component.id);
  heaviest_.push_back(component);
  constexpr int64_t kWorthSorting = 4096;
  if (std::ssize(heaviest_) / 2 > std::max(kWorthSorting, lastKept_)) keepHeaviest();
}

// Of two that weigh the same, the earlier comes first.
void Numbering::keepHeaviest() {
  const int64_t count = std::ssize(heaviest_);
  const int64_t sorted = selection_.isByLabel ? count : std::min(selection_.heaviest, count);
  std::ranges::partial_sort(heaviest_, heaviest_.begin() + sorted, {},
                            [](const Component& component) {
                              return std::tuple(component.label, -component.weight, component.id);
                            });
  lastKept_ = 0;
  for (int64_t i = 0; i < sorted; ++i) {
    const int64_t rival = lastKept_ - selection_.heaviest;
    if (rival < 0 || heaviest_[rival].label != heaviest_[i].label)
      heaviest_[lastKept_++] = heaviest_[i];
  }
  heaviest_.resize(lastKept_);
}

void Numbering::markNumbered(Id id) { numbered_[id / WORD_BITS] |= bitOfId(id); }

bool Numbering::isNumbered(Id id) const { return (numbered_[id / WORD_BITS] & bitOfId(id)) != 0; }

uint32_t Numbering::rankOf(Id id) const {
  return numberedBefore_[id / WORD_BITS] +
         std::popcount(numbered_[id / WORD_BITS] & (bitOfId(id) - 1));
}

uint32_t Numbering::ownNumberOf(Id id) const {
  if (!isNumbered(id)) return 0;
  return selection_.heaviest > 0 ? numberByRank_[rankOf(id)] : rankOf(id) + 1;
}

std::deque<Numbering::Merger>::const_iterator Numbering::firstMergerFrom(Id id) const {
  return std::ranges::lower_bound(mergers_, id, {}, &Merger::id);
}

Numbering::Id Numbering::survivorOf(Id id) const {
  if (isNumbered(id)) return id;
  const auto merger = firstMergerFrom(id);
  return merger != mergers_.end() && merger->id == id ? merger->into : id;
}

}  // namespace gput::ops
