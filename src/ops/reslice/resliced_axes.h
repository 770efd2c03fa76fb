#pragma once

#include "array/box.h"
#include "ops/reslice/lattice.h"

namespace gput::ops {

// Which of an array's axes are spatial, and which make layers that are each resliced alone.
struct ReslicedAxes {
  std::vector<size_t> spatial, layers;

  // An axis that the array lacks has one position.
  [[nodiscard]] Ranges3 rangesIn(const Box& box) const {
    Ranges3 ranges{{{0, 1}, {0, 1}, {0, 1}}};
    for (size_t i = 0; i < spatial.size(); ++i) ranges[i] = box[spatial[i]];
    return ranges;
  }

  void measure(const Box& box, int32_t* sizes, int32_t* strides) const {
    for (size_t i = 0; i < 3; ++i) {
      sizes[i] = static_cast<int32_t>(rangesIn(box)[i].size());
      strides[i] = i < spatial.size() ? static_cast<int32_t>(box.stride(spatial[i])) : 0;
    }
  }
};

}  // namespace gput::ops
