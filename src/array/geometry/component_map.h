#pragma once

#include <vector>

#include "array/geometry/affine_map.h"

namespace gput {

// A matrix that is applied to the components of each vector or tensor in an array. A reader or
// writer needs one if the file stores them in another order or coordinate frame.
struct ComponentMap {
  // Returns the map that rotates vectors, whose components lie along `axis`, by `turn`.
  static ComponentMap ofVectors(size_t axis, const AffineMap& turn);

  // The same for symmetric tensors, with components xx, xy, xz, yy, yz and zz.
  static ComponentMap ofTensors(size_t axis, const AffineMap& turn);

  [[nodiscard]] bool changesNothing() const;

  size_t axis = 0;

  // weights[i][j] is the weight of input component j in output component i.
  std::vector<std::vector<double>> weights;

  // True if the input starts with an extra component, Teem's confidence. Below 0.5 it gives zeros.
  bool hasConfidence = false;
};

}  // namespace gput
