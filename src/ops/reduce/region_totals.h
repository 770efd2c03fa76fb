#pragma once

#include "ops/reduce/region_sweep.h"

namespace gput::ops {

inline constexpr int64_t kMostRegions = int64_t{1} << 22;

// The raw sums and extremes of every region that is not empty, sorted by group and then by label. A
// group is one channel in one layer of the label map.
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

  // Adds partial totals to the current group. Throws Error beyond kMostRegions.
  void add(const RegionTotals& more);
  void endGroup(bool hasUnsignedLabels);

 private:
  // Storage is in blocks of one huge page, since faulting in small pages would dominate the time.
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

// Kernels compare samples as unsigned keys that sort in the same order. This converts one back.
long double sampleOfKey(uint64_t key, SampleType type);

struct Moments {
  double mean, deviation;
};

// The mean and standard deviation of a region, which must have a finite sample.
Moments momentsOf(const RegionTotals& totals, SampleType type);

}  // namespace gput::ops
