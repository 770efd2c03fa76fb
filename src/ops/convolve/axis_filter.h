#pragma once

#include <optional>

#include "ops/boundary.h"
#include "ops/convolve/curve.h"
#include "ops/convolve/taps.h"

namespace gput::ops {

// Where the outputs of one axis lie, in the input's index space.
struct Sampling {
  int64_t size = 1;
  int64_t outputSize = 1;
  bool cells = true;
  double low = 0;
  double high = 0;

  // A position this little past half way between two samples still counts as a tie.
  double slack = 0;

  // The outputs cover what the input does.
  static Sampling whole(int64_t size, int64_t outputSize, bool cells);

  [[nodiscard]] double position(int64_t j) const;

  [[nodiscard]] int64_t nearest(int64_t j) const;

  // Outputs for each input.
  [[nodiscard]] double ratio() const;
};

// What a convolution does along one axis. Weights are worked out a tile at a time, since those of a
// long axis can take more memory than its samples.
class AxisFilter {
 public:
  // It leaves the axis alone.
  explicit AxisFilter(int64_t size) : AxisFilter(size, {1.0}) {}

  // An impulse gives these weights, in this order.
  AxisFilter(int64_t size, const std::vector<double>& weights);

  // As unu resample weighs it. `scale` is the curve's, in samples.
  AxisFilter(const Curve& curve, double scale, const Sampling& sampling, bool normalises);

  // For the outputs in `made`, from an input that has the positions in `given`.
  [[nodiscard]] Taps taps(Range outputRange, Range given, Boundary boundary) const;

  // Likewise, to copy the one of those inputs that is nearest to each output.
  [[nodiscard]] Taps nearestTaps(Range outputRange, Range given) const;

  // The positions that these outputs read, which may lie past the ends of the axis.
  [[nodiscard]] Range reach(Range outputRange) const;

  [[nodiscard]] const Sampling& sampling() const { return sampling_; }
  [[nodiscard]] int64_t tapCount() const { return used_.size(); }
  [[nodiscard]] bool isIdentity() const {
    return isUniform_ && !blends_ && tapCount() == 1 && reach({0, 1}).begin == 0;
  }

  // Whether all outputs have the same weights.
  [[nodiscard]] bool isUniform(Boundary boundary) const {
    return isUniform_ && (boundary != Boundary::Weight || isIdentity());
  }

  // Whether any output is other than a copy of one input.
  [[nodiscard]] bool blends() const { return blends_; }

  // How far from an output's position a sample can weigh anything.
  [[nodiscard]] double radius() const { return radius_; }

  // What a flat input is multiplied by.
  [[nodiscard]] double gain() const;

  [[nodiscard]] bool hasNegativeWeights() const { return hasNegativeWeights_; }

  // Whether its weights add up to 0.
  [[nodiscard]] bool isDerivative() const;

  // Whether it smooths or interpolates, and so keeps what the values mean.
  [[nodiscard]] bool averages() const;

 private:
  [[nodiscard]] double shrink() const { return std::min(sampling_.ratio(), 1.0); }

  // Before the taps that are never used are left out.
  [[nodiscard]] int64_t firstOf(int64_t j) const;
  void weigh(int64_t j, std::vector<double>& row) const;

  // `row` and `phase` are those of the last call.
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
