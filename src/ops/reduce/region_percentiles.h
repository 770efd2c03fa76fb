#pragma once

#include "ops/reduce/region_totals.h"

namespace gput::ops {

// The limit on the number of regions times the number of percentiles.
inline constexpr int64_t kMostRegionPercentiles = int64_t{1} << 23;

// The percentiles of each region in turn, exactly as NumPy computes them. They are NaN for a region
// with no finite sample. Takes as many passes as the search needs.
std::vector<double> findPercentiles(Graph& graph, const RegionInputs& inputs,
                                    const std::shared_ptr<const AllTotals>& totals,
                                    const std::vector<double>& percents);

}  // namespace gput::ops
