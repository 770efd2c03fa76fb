#pragma once

#include "array/geometry/vector3.h"
#include "ops/reduce/region_totals.h"

namespace gput::ops {

// The measurements of one label, in one channel of the values and one layer of the label map.
struct Region {
  int64_t channel;
  int64_t layer;
  long double label;

  // Statistics of its finite samples. They are NaN if it has none.
  int64_t count;
  long double least = kUnset;
  long double greatest = kUnset;
  uint64_t greatestKey = 0;  // as kernels compare it
  Moments moments{kUnset, kUnset};
  std::span<const double> percentiles;

  int64_t nonFinite;

  // In voxel indices along the spatial axes, over all its samples.
  Vector3 centroid;
  std::array<Range, 3> box;
};

// Measures every label but 0, with the same results on every device and at every tile size.
class Regions {
 public:
  // Runs the passes. Throws Error if the arrays are not on one grid.
  Regions(Graph& graph, const RegionParams& params, const std::vector<double>& percents = {});

  // The regions that are not empty, sorted by channel, layer and label. Safe on any thread.
  [[nodiscard]] int64_t size() const { return totals_->size(); }
  [[nodiscard]] Region operator[](int64_t number) const;

  [[nodiscard]] const RegionInputs& inputs() const { return inputs_; }

  // The indices of the regions of one group, which is one channel in one layer.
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

// For one label: how many samples have it in the first array, in the second, and in both.
struct Overlap {
  int64_t layer;
  long double label;
  std::array<int64_t, 3> counts;

  [[nodiscard]] double dice() const {
    return 2 * static_cast<double>(counts[2]) / static_cast<double>(counts[0] + counts[1]);
  }
};

// Returns the Overlap of each label, by layer and label. Throws Error if the two grids differ.
std::vector<Overlap> findOverlaps(Graph& graph, std::span<const Array> pair);

}  // namespace gput::ops
