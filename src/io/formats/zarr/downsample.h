#pragma once

#include <array>

#include "array/sample_type.h"
#include "io/store.h"

namespace gput::io::zarr {

// One chunk, and its place in a chunk of the next level. Axes are x, y and z.
struct Halving {
  const std::byte* from;
  std::byte* to;
  std::array<int64_t, 3> sizes{1, 1, 1};  // of the samples in `from`, without any padding
  std::array<int64_t, 3> steps{1, 1, 1};  // 2 for an axis that is halved
  std::array<int64_t, 3> fromStrides{}, toStrides{};
};

// Makes one sample of each 2x2x2, or fewer at an odd end. A mean rounds halves up, and leaves out
// NaN. A tie for the mode goes to the first value that is not 0.
void downsample(const Halving& halving, SampleType type, Shrinking way);

}  // namespace gput::io::zarr
