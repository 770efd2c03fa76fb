#pragma once

#include <memory_resource>
#include <vector>

#include "base/range.h"

namespace gput::ops {

// The weights of one axis of a tile. When it is uniform, output j starts at j + first[0], and all
// have the same weights. Otherwise weight t of output j is at j * count + t.
struct Taps {
  int64_t size = 1;
  int64_t outputSize = 1;
  int64_t count = 1;
  bool isUniform = true;
  std::pmr::vector<int64_t> first{0};
  std::pmr::vector<double> weights{1};

  [[nodiscard]] Range reach(int64_t j) const {
    const int64_t begin = isUniform ? j + first[0] : first[j];
    return {begin, begin + count};
  }
  [[nodiscard]] double weight(int64_t j, int64_t tap) const {
    return weights[isUniform ? tap : j * count + tap];
  }
};

}  // namespace gput::ops
