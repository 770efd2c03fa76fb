#pragma once

#include <memory_resource>
#include <optional>

#include "ops/boundary.h"
#include "ops/convolve/curve.h"

namespace gput::ops {

// Where the output samples of one resampled axis lie, in the input's index coordinates.
struct Sampling {
  int64_t size = 1;
  int64_t outputSize = 1;
  bool cells = true;  // true for cell-centred samples, false for node-centred
  double low = 0;     // `low` to `high` is the extent that the output covers
  double high = 0;

  // In nearest(), a position this far past half way between two samples still counts as a tie.
  double slack = 0;

  // Returns the sampling whose output covers the same extent as the input.
  static Sampling whole(int64_t size, int64_t outputSize, bool cells);

  [[nodiscard]] double position(int64_t j) const;

  [[nodiscard]] int64_t nearest(int64_t j) const;

  // Returns the scale factor: output samples per input sample.
  [[nodiscard]] double ratio() const;
};

// The filter weights for one axis of a tile: `count` for each of `outputSize` outputs, from `size`
// inputs. If `isUniform`, the outputs share one row of weights, and output j starts at j+first[0].
struct Taps {
  int64_t size = 1;
  int64_t outputSize = 1;
  int64_t count = 1;
  bool isUniform = true;
  std::pmr::vector<int64_t> first{0};  // the input index of each output's first tap
  std::pmr::vector<double> weights{1};

  [[nodiscard]] double weight(int64_t j, int64_t tap) const {
    return weights[isUniform ? tap : j * count + tap];
  }
};

// A 1-D filter or resampler for one axis of a separable convolution. A tap is one weight of it.
// Weights are computed per tile, since those of a long axis can outweigh its samples.
class AxisFilter {
 public:
  // The identity filter, for an axis of `size` samples.
  explicit AxisFilter(int64_t size) : AxisFilter(size, {1.0}) {}

  // A filter with this impulse response.
  AxisFilter(int64_t size, const std::vector<double>& weights);

  // A resampler with unu's weights. `scale` is the kernel's width or sigma, in samples.
  AxisFilter(const Curve& curve, double scale, const Sampling& sampling, bool normalises);

  // Returns the weights for these output indices, from an input buffer that holds indices `given`.
  [[nodiscard]] Taps taps(Range outputRange, Range given, Boundary boundary) const;

  // The same for nearest-neighbour sampling, with a single weight of 1 for each output.
  [[nodiscard]] Taps nearestTaps(Range outputRange, Range given) const;

  // Returns the input indices that these outputs read, which may lie past the ends of the axis.
  [[nodiscard]] Range reach(Range outputRange) const;

  [[nodiscard]] const Sampling& sampling() const { return sampling_; }
  [[nodiscard]] int64_t tapCount() const { return used_.size(); }
  [[nodiscard]] bool isIdentity() const {
    return isUniform_ && !blends_ && tapCount() == 1 && reach({0, 1}).begin == 0;
  }

  // True if all outputs have the same weights.
  [[nodiscard]] bool isUniform(Boundary boundary) const {
    return isUniform_ && (boundary != Boundary::Weight || isIdentity());
  }

  // True unless every output is a copy of one input sample.
  [[nodiscard]] bool blends() const { return blends_; }

  // The largest distance from an output's position to a sample with weight, in input samples.
  [[nodiscard]] double radius() const { return radius_; }

  // The sum of the weights, by which a constant input is multiplied.
  [[nodiscard]] double gain() const;

  [[nodiscard]] bool hasNegativeWeights() const { return hasNegativeWeights_; }

  // True if the weights add up to 0.
  [[nodiscard]] bool isDerivative() const;

  // True if it smooths or interpolates with a gain of 1, so that the values keep their meaning.
  [[nodiscard]] bool averages() const;

 private:
  [[nodiscard]] double shrink() const { return std::min(sampling_.ratio(), 1.0); }

  // The input index of output j's first tap, before taps that are always 0 are trimmed.
  [[nodiscard]] int64_t firstOf(int64_t j) const;
  void weigh(int64_t j, std::vector<double>& row) const;

  // As weigh(), but keeps `row` if output j has the same sub-sample `phase` as the last call's.
  void weighUnlessKnown(int64_t j, std::vector<double>& row, double& phase) const;

  void survey();

  Sampling sampling_;
  bool isUniform_ = true;
  std::vector<double> weights_;  // unless it has a curve
  std::optional<Curve> curve_;
  double width_ = 1;
  bool hasArea_ = true;
  bool normalises_ = false;
  int64_t rowLength_ = 1;
  Range used_;
  bool blends_ = false;
  bool hasNegativeWeights_ = false;
  double radius_ = 0;
};

}  // namespace gput::ops
