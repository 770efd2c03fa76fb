#include "ops/convolve/normalised_convolution.h"

#include <algorithm>
#include <cmath>

#include "kernels/missing.h"

namespace gput::ops {

NormalisedConvolution::NormalisedConvolution(std::span<const AxisFilter> axes, Boundary boundary,
                                             SampleType from, SampleType work, SampleType to,
                                             bool fills)
    : axes_(axes), boundary_(boundary), from_(from), work_(work), to_(to), fills_(fills) {
  for (const AxisFilter& axis : axes) gain_ *= axis.gain();
  if (std::ranges::any_of(axes, &AxisFilter::hasNegativeWeights)) leastShare_ = LEAST_LOBED_SHARE;
  if (std::ranges::any_of(axes, &AxisFilter::isDerivative)) leastShare_ = INFINITY;
}

std::vector<int64_t> NormalisedConvolution::scratch(const Box& in, const Box& outputBox) const {
  const int64_t result = outputBox.count() * sizeOf(work_);
  return {in.count() * sizeOf(work_), result, result, result, result};
}

void NormalisedConvolution::run(gpu::Device& device, const SeparableConvolver& convolver,
                                const Tile& in, const Tile& out,
                                std::span<const AxisTaps> taps) const {
  std::vector<AxisTaps> maskTaps;
  std::vector<AxisTaps> nearestTaps;
  double maskPad = boundary_ == Boundary::Pad ? 1 : 0;
  for (const AxisTaps& plain : taps) {
    const size_t axis = plain.axis;
    maskTaps.emplace_back(plain).tables.back() = gpu::scalar(work_, maskPad);
    maskPad *= axes_[axis].gain();
    nearestTaps
        .emplace_back(device, axis, axes_[axis].nearestTaps(out.box[axis], in.box[axis]), work_, 0)
        .tables.back() = taps[0].tables.back();
  }

  const auto convolved = [&](const Tile& from, SampleType type, std::span<const AxisTaps> with) {
    const Tile to{device.allocate(out.count() * sizeOf(work_)), out.box};
    convolver.run(from, type, to, work_, with);
    return to.buffer;
  };
  const Tile finite{device.allocate(in.count() * sizeOf(work_)), in.box};
  const auto ofFinite = [&](bool isMask) {
    device.launch(
        convolver.program(), "keepFinite", gpu::Samples{in.count()},
        {in.buffer, static_cast<int32_t>(from_), finite.buffer, in.count(), int32_t{isMask}});
    return convolved(finite, work_, isMask ? maskTaps : taps);
  };
  const gpu::Buffer plain = convolved(in, from_, taps);
  const gpu::Buffer sums = ofFinite(false);
  const gpu::Buffer weights = ofFinite(true);
  const gpu::Buffer nearest = fills_ ? sums : convolved(in, from_, nearestTaps);
  device.launch(
      convolver.program(), "renormalise", gpu::Samples{out.count()},
      {plain, sums, weights, nearest, gpu::scalar(work_, gain_), gpu::scalar(work_, leastShare_),
       int32_t{fills_}, out.buffer, static_cast<int32_t>(to_), out.count()});
}

}  // namespace gput::ops
