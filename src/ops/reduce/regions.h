#pragma once

#include "array/geometry/vector3.h"
#include "ops/reduce/region_totals.h"

namespace gput::ops {

struct Region {
  int64_t channel;
  int64_t layer;
  long double label;

  // The rest is of the finite samples, and NaN with none.
  int64_t count;
  long double least = kUnset;
  long double greatest = kUnset;
  Moments moments{kUnset, kUnset};
  std::span<const double> percentiles;

  int64_t nonFinite;

  // Of all its samples, as positions along the spatial axes.
  Vector3 centroid;
  std::array<Range, 3> box;
};

// Measures each label. All results are the same on every device and at every tile size.
class Regions {
 public:
  // Throws Error for arrays on another grid.
  Regions(Graph& graph, const RegionRequest& request, const std::vector<double>& percents = {});

  // Those that have a sample, by channel, then layer, then label. Any thread may ask for one.
  [[nodiscard]] int64_t size() const { return totals_->size(); }
  [[nodiscard]] Region operator[](int64_t number) const;

  [[nodiscard]] const RegionInputs& inputs() const { return inputs_; }

  // The numbers of the regions of one channel and layer.
  [[nodiscard]] Range ofGroup(int64_t group) const { return totals_->ofGroup(group); }

 private:
  RegionInputs inputs_;
  size_t percentCount_;
  std::shared_ptr<const AllTotals> totals_;
  std::vector<double> percentiles_;
};

// The bounding box of a mask's non-zero samples on the spatial axes of `array`, and whole on its
// other axes. Throws Error if the mask is empty.
Box findBounds(Graph& graph, Array array, Array mask, const AxisHints& hints);

// How many samples have a label in the first array, in the second, and in both.
struct Overlap {
  int64_t layer;
  long double label;
  std::array<int64_t, 3> counts;

  [[nodiscard]] double dice() const {
    return 2 * static_cast<double>(counts[2]) / static_cast<double>(counts[0] + counts[1]);
  }
};

// For each label of either, by layer and then label. Throws Error when their grids differ.
std::vector<Overlap> findOverlaps(Graph& graph, std::span<const Array> pair);

}  // namespace gput::ops
