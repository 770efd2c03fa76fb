#pragma once

#include <deque>

#include "ops/reduce/region_sweep.h"

namespace gput::ops {

inline constexpr int64_t kMostRegions = int64_t{1} << 22;

// Of the regions that have a sample, in the order of their groups and then of their labels.
struct AllTotals {
  [[nodiscard]] const RegionTotals& operator[](int64_t region) const {
    return stored[order[region]];
  }
  [[nodiscard]] int64_t size() const { return std::ssize(order); }
  [[nodiscard]] Range ofGroup(int64_t group) const { return {starts[group], starts[group + 1]}; }

  std::deque<RegionTotals> stored;
  std::vector<int32_t> order;
  std::vector<int64_t> starts{0};
};

// Null until its passes have run. Floats take two, since their sums are scaled by their extremes.
std::shared_ptr<const AllTotals> findTotals(Graph& graph, const RegionInputs& inputs);

long double sampleOfKey(uint64_t key, SampleType type);

struct Moments {
  double mean, deviation;
};

// The region must have a finite sample.
Moments momentsOf(const RegionTotals& totals, SampleType type);

}  // namespace gput::ops
