#pragma once

#include <vector>

#include "array/geometry/affine_map.h"

namespace gput {

// A linear map of the components of each vector or tensor. A format needs one where it stores
// them in another order or frame than the array has.
struct ComponentMap {
  // The same vectors in the frame that `turn` takes them to.
  static ComponentMap ofVectors(size_t axis, const AffineMap& turn);

  // Likewise for symmetric tensors, as xx, xy, xz, yy, yz and zz.
  static ComponentMap ofTensors(size_t axis, const AffineMap& turn);

  [[nodiscard]] bool changesNothing() const;

  size_t axis = 0;

  // For each component of the result, the weight of each of the input's.
  std::vector<std::vector<double>> weights;

  // Set when the input has one more, first: Teem's confidence. Below 0.5 it makes the result 0.
  bool hasConfidence = false;
};

}  // namespace gput
