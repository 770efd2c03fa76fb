#pragma once

#include "ops/reduce/region_totals.h"

namespace gput::ops {

// Regions times percentiles.
inline constexpr int64_t kMostRegionPercentiles = int64_t{1} << 23;

// Those of each region in turn, exactly as NumPy finds them, and NaN where it has no finite sample.
std::vector<double> findPercentiles(Graph& graph, const RegionInputs& inputs,
                                    const std::shared_ptr<const AllTotals>& totals,
                                    const std::vector<double>& percents);

}  // namespace gput::ops
