#include "ops/convolve/marching_convolution.h"

namespace gput::ops {
namespace {

constexpr int64_t kTeam = 256;
constexpr int64_t kCells = 8;
constexpr int64_t kPatch = kTeam * kCells;
constexpr int64_t kLeastPitch = 64;

// The taps of one axis, in bytes. More would not leave a work item's sums in its registers.
constexpr int64_t kMostTapBytes = 88;

// What a patch with rows of `pitch` makes: how many rows, and samples of each.
std::array<int64_t, 2> madeBy(const MarchingConvolution::Request& request, int64_t pitch) {
  const auto& [z, y, x] = request.axes;
  return {kPatch / pitch - (y.count - 1), pitch - (x.count - 1) * request.channels};
}

// How many cover a plane. Empty when their halo leaves too little.
std::optional<int64_t> countPatches(const MarchingConvolution::Request& request, int64_t pitch) {
  const auto [rows, width] = madeBy(request, pitch);
  if (width <= 0 || rows <= 0 || 5 * width * rows < kPatch) return std::nullopt;
  return ceilDiv(request.axes[2].made * request.channels, width) *
         ceilDiv(request.axes[1].made, rows);
}

gpu::Argument packWeights(const MarchingConvolution::Request& request) {
  std::vector<double> values;
  for (const Taps& taps : request.axes) std::ranges::copy(taps.weights, std::back_inserter(values));
  std::ranges::copy(request.pads, std::back_inserter(values));
  return gpu::scalars(request.work, values);
}

}  // namespace

std::optional<MarchingConvolution> MarchingConvolution::choose(gpu::Device& device,
                                                               const Request& request) {
  const auto suits = [&](const Taps& taps) {
    return taps.isUniform && taps.count * sizeOf(request.work) <= kMostTapBytes;
  };
  if (device.traits().cpuTraversal || device.info().largestGroup < kTeam ||
      !std::ranges::all_of(request.axes, suits) ||
      3 * kPatch * sizeOf(request.work) > device.info().localMemoryBytes) {
    return std::nullopt;
  }
  std::optional<std::pair<int64_t, int64_t>> fewest;
  for (int64_t pitch = kLeastPitch; pitch <= kPatch; pitch *= 2) {
    const std::optional<int64_t> patches = countPatches(request, pitch);
    if (patches && (!fewest || *patches < fewest->first)) fewest = {*patches, pitch};
  }
  if (!fewest) return std::nullopt;
  MarchingConvolution marching(request, fewest->second);
  if (device.largestGroup(marching.program_, "convolveMarching") < kTeam) return std::nullopt;
  return marching;
}

MarchingConvolution::MarchingConvolution(const Request& request, int64_t pitch)
    : weights_(packWeights(request)),
      boundary_(request.boundary),
      channels_(request.channels),
      zTaps_(request.axes[0].count),
      patch_(madeBy(request, pitch)) {
  program_.type("IN", request.in)
      .type("OUT", request.out)
      .type("WORK", request.work)
      .define("TAPS_Z", zTaps_)
      .define("TAPS_Y", request.axes[1].count)
      .define("TAPS_X", request.axes[2].count)
      .define("CHANNELS", channels_)
      .define("PADS", boundary_ >= Boundary::Pad)
      .define("TEAM", kTeam)
      .define("CELLS", kCells)
      .define("PITCH", pitch)
      .gpuLanes(1);
}

void MarchingConvolution::run(gpu::Device& device, const Tile& in, const Tile& made,
                              const MarchShape& shape) const {
  const auto [planes, rows, columns] = shape.made;
  const int64_t patches = ceilDiv(rows, patch_[0]) * ceilDiv(columns * channels_, patch_[1]);
  const int64_t volumes = made.count() / channels_ / columns / rows / planes;
  // Enough groups to fill the device, in runs so long that most planes which they read are theirs.
  const int64_t wanted = ceilDiv(device.info().computeUnits * 16, patches * volumes);
  const int64_t runs = std::clamp<int64_t>(planes / (4 * zTaps_), 1, wanted);
  device.launch(program_, "convolveMarching",
                gpu::Grid{{patches * runs * volumes * kTeam, 1, 1}, {kTeam, 1, 1}},
                {in.buffer, made.buffer, static_cast<int32_t>(ceilDiv(planes, runs)),
                 static_cast<int32_t>(runs), boundary_, shape, weights_});
}

}  // namespace gput::ops
