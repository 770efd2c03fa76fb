#pragma once

#include <algorithm>
#include <vector>

#include "cmds/shared/boundary.h"
#include "cmds/shared/curve.h"

namespace gput::cmds {

// Where the outputs of one axis lie, in the input's index space.
struct Sampling {
  int64_t size = 1;
  int64_t made = 1;
  bool cells = true;
  double low = 0;
  double high = 0;

  // The outputs cover what the input does.
  static Sampling whole(int64_t size, int64_t made, bool cells);

  [[nodiscard]] double position(int64_t j) const;

  // Outputs for each input.
  [[nodiscard]] double ratio() const;
};

// The weights of one axis. When it is uniform, output j starts at j + first[0], and all have the
// same weights. Otherwise weight t of output j is at t * made + j.
struct Taps {
  int64_t size = 1;
  int64_t made = 1;
  int64_t count = 1;
  bool isUniform = true;
  std::vector<int64_t> first{0};
  std::vector<double> weights{1};

  // Output j stands for the input's position start + j * step.
  double start = 0;
  double step = 1;

  [[nodiscard]] Range reach(int64_t j) const {
    const int64_t begin = isUniform ? j + first[0] : first[j];
    return {begin, begin + count};
  }
  [[nodiscard]] double weight(int64_t j, int64_t tap) const {
    return weights[isUniform ? tap : tap * made + j];
  }
  // Whether any output is other than a copy of one input.
  [[nodiscard]] bool blends() const {
    const auto rows = std::ssize(first);
    return std::ranges::count(weights, 1.0) != rows ||
           std::ranges::count(weights, 0.0) != std::ssize(weights) - rows;
  }
  [[nodiscard]] bool isIdentity() const {
    return isUniform && first[0] == 0 && weights == std::vector{1.0};
  }
};

// As unu resample weighs them. `scale` is the curve's, in samples.
Taps sampleCurve(const Curve& curve, double scale, const Sampling& sampling, bool normalises);

// A convolution: an impulse gives these weights, in this order.
Taps convolutionTaps(int64_t size, const std::vector<double>& weights);

// For Boundary::Weight: outside taps become 0, and the others make up for them.
Taps withoutOutside(const Taps& taps);

}  // namespace gput::cmds
