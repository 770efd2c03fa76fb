#include "ops/convolve/marching_convolution.h"

#include "kernels/convolve/march.h"
#include "ops/programs.h"

namespace gput::ops {

std::optional<MarchingConvolution> MarchingConvolution::choose(gpu::Device& device,
                                                               const Header& output,
                                                               std::span<const AxisFilter> axes,
                                                               Boundary boundary) {
  const int64_t taps = axes[0].tapCount();
  const auto suits = [&](const AxisFilter& axis) {
    return axis.isUniform(boundary) && axis.tapCount() == taps;
  };
  std::optional<gpu::Program> program = marchProgram(output.type, taps);
  if (!program || device.traits().cpuTraversal || boundary >= Boundary::Pad || axes.size() < 3 ||
      !std::ranges::all_of(axes.first(3), suits) ||
      !std::ranges::all_of(axes.subspan(3), &AxisFilter::isIdentity) ||
      std::min(output.axes[0].size, output.axes[1].size) < PITCH / 2 ||
      device.info().localMemoryBytes < 3 * int64_t{sizeof(float[PATCH])} ||
      !device.shouldSpecialize(*program) ||
      device.largestGroup(*program, "convolveMarching") < GROUP_SIZE) {
    return std::nullopt;
  }
  return MarchingConvolution(*std::move(program), axes, boundary);
}

void MarchingConvolution::run(gpu::Device& device, const Tile& in, const Tile& out,
                              const Flag& flag) const {
  MarchShape shape{};
  std::vector<double> weights;
  for (size_t place = 0; place < 3; ++place) {
    const size_t axis = 2 - place;
    const Taps taps = axes_[axis].taps(out.box[axis], in.box[axis], boundary_);
    shape.size[place] = static_cast<int32_t>(taps.size);
    shape.outputSize[place] = static_cast<int32_t>(taps.outputSize);
    shape.first[place] = static_cast<int32_t>(taps.first[0]);
    std::ranges::copy(taps.weights, std::back_inserter(weights));
  }
  const int64_t taps = axes_[0].tapCount();
  const auto [planes, rows, columns] = shape.outputSize;
  const int64_t patches =
      ceilDiv(rows, PATCH / PITCH - (taps - 1)) * ceilDiv(columns, PITCH - (taps - 1));
  const int64_t volumes = out.count() / columns / rows / planes;
  // Make enough work groups to fill the device, but keep runs along z long compared with the halo.
  const int64_t wanted = ceilDiv(device.info().computeUnits * 16, patches * volumes);
  const int64_t runs = std::clamp<int64_t>(planes / (4 * taps), 1, wanted);
  device.launch(
      program_, "convolveMarching",
      gpu::LaunchGrid{{patches * runs * volumes * GROUP_SIZE, 1, 1}, {GROUP_SIZE, 1, 1}},
      {in.buffer, out.buffer, flag.buffer(), static_cast<int32_t>(ceilDiv(planes, runs)),
       static_cast<int32_t>(runs), boundary_, shape, gpu::scalars(SampleType::Float, weights)});
}

}  // namespace gput::ops
