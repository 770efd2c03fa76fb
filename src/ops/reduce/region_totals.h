#pragma once

#include "ops/reduce/region_sweep.h"

namespace gput::ops {

inline constexpr int64_t kMostRegions = int64_t{1} << 22;

// Of the regions that have a sample, in the order of their groups and then of their labels.
class AllTotals {
 public:
  [[nodiscard]] const RegionTotals& operator[](int64_t region) const {
    return stored(order_[region]);
  }
  [[nodiscard]] int64_t size() const { return std::ssize(order_); }
  [[nodiscard]] Range ofGroup(int64_t group) const { return {starts_[group], starts_[group + 1]}; }
  [[nodiscard]] int64_t groupOf(int64_t region) const {
    return std::ranges::upper_bound(starts_, region) - starts_.begin() - 1;
  }

  // To the last group, which may have the label already. Throws Error past kMostRegions.
  void add(const RegionTotals& more);
  void endGroup(bool hasUnsignedLabels);

 private:
  // A block is one huge page. Small fresh pages would cost more than the rest.
  static constexpr int64_t kInBlock = 2 * kMiB / sizeof(RegionTotals);

  [[nodiscard]] RegionTotals& stored(int64_t number) const {
    return reinterpret_cast<RegionTotals*>(blocks_[number / kInBlock].get())[number % kInBlock];
  }

  std::vector<std::shared_ptr<std::byte>> blocks_;
  std::vector<int32_t> order_;
  std::vector<int64_t> starts_{0};
  LabelIndex ofLastGroup_;
};

// Integer samples take one pass. Floats take two, since their sums are scaled by their extremes.
std::shared_ptr<const AllTotals> findTotals(Graph& graph, const RegionInputs& inputs);

long double sampleOfKey(uint64_t key, SampleType type);

struct Moments {
  double mean, deviation;
};

// The region must have a finite sample.
Moments momentsOf(const RegionTotals& totals, SampleType type);

}  // namespace gput::ops
