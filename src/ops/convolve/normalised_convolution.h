#pragma once

#include <span>

#include "ops/convolve/axis_filter.h"
#include "ops/convolve/separable_convolver.h"

namespace gput::ops {

// Normalised convolution, for a tile whose input has NaN or infinity. Weights are renormalised over
// the finite samples, and a result is missing only if its nearest input is, or with `fills` all
// are. Results that no missing sample reaches equal those of the plain convolution.
class NormalisedConvolution {
 public:
  NormalisedConvolution(std::span<const AxisFilter> axes, Boundary boundary, SampleType from,
                        SampleType work, SampleType to, bool fills);

  // Returns the sizes in bytes of the buffers that it needs beyond the plain convolution's.
  [[nodiscard]] std::vector<int64_t> scratch(const Box& in, const Box& outputBox) const;

  // Computes the tile `out`. `taps` are the weights of the plain convolution.
  void run(gpu::Device& device, const SeparableConvolver& convolver, const Tile& in,
           const Tile& out, std::span<const AxisTaps> taps) const;

 private:
  std::span<const AxisFilter> axes_;
  Boundary boundary_;
  SampleType from_, work_, to_;
  bool fills_;
  double gain_ = 1;
  double leastShare_ = 0;
};

}  // namespace gput::ops
