#include "cmds/shared/marching.h"

namespace gput::cmds {
namespace {

constexpr int64_t kTeam = 256;
constexpr int64_t kCells = 8;
constexpr int64_t kTile = kTeam * kCells;
constexpr int64_t kLeastPitch = 64;

// The taps of one axis, in bytes. More would not leave a work item's sums in its registers.
constexpr int64_t kMostTapBytes = 88;

// How many tiles with rows of `pitch` cover a plane. Empty when their halo leaves too little.
std::optional<int64_t> countTiles(const Marching::Request& request, int64_t pitch) {
  const auto& [z, y, x] = request.axes;
  const int64_t width = pitch - (x.count - 1) * request.channels;
  const int64_t rows = kTile / pitch - (y.count - 1);
  if (width <= 0 || rows <= 0 || 5 * width * rows < kTile) return std::nullopt;
  return ceilDiv(x.size * request.channels, width) * ceilDiv(y.size, rows);
}

gpu::Argument packWeights(const Marching::Request& request) {
  std::vector<double> values;
  for (const Taps& taps : request.axes) std::ranges::copy(taps.weights, std::back_inserter(values));
  std::ranges::copy(request.pads, std::back_inserter(values));
  return gpu::scalars(request.work, values);
}

}  // namespace

std::optional<Marching> Marching::choose(gpu::Device& device, const Request& request) {
  const auto suits = [&](const Taps& taps) {
    return taps.isUniform && taps.count * sizeOf(request.work) <= kMostTapBytes;
  };
  if (device.cpu() || device.info().largestGroup < kTeam ||
      !std::ranges::all_of(request.axes, suits) ||
      3 * kTile * sizeOf(request.work) > device.info().localMemoryBytes) {
    return std::nullopt;
  }
  std::optional<std::pair<int64_t, int64_t>> fewest;
  for (int64_t pitch = kLeastPitch; pitch <= kTile; pitch *= 2) {
    const std::optional<int64_t> tiles = countTiles(request, pitch);
    if (tiles && (!fewest || *tiles < fewest->first)) fewest = {*tiles, pitch};
  }
  if (!fewest) return std::nullopt;
  Marching marching(request, fewest->second);
  if (device.largestGroup(marching.program_, "convolveMarching") < kTeam) return std::nullopt;
  return marching;
}

Marching::Marching(const Request& request, int64_t pitch)
    : weights_(packWeights(request)),
      boundary_(request.boundary),
      zTaps_(request.axes[0].count),
      tiles_(*countTiles(request, pitch)) {
  for (size_t axis = 0; axis < 3; ++axis) {
    shape_.size[axis] = request.axes[axis].size;
    shape_.first[axis] = request.axes[axis].first[0];
  }
  program_.type("IN", request.in)
      .type("OUT", request.out)
      .type("WORK", request.work)
      .define("TAPS_Z", zTaps_)
      .define("TAPS_Y", request.axes[1].count)
      .define("TAPS_X", request.axes[2].count)
      .define("CHANNELS", request.channels)
      .define("PADS", boundary_ >= Boundary::Pad)
      .define("TEAM", kTeam)
      .define("CELLS", kCells)
      .define("PITCH", pitch)
      .gpuLanes(1);
}

void Marching::apply(gpu::Device& device, const Slab& in, Planes slab, const Slab& made,
                     Range planes) const {
  const int64_t size = shape_.size[0];
  const int64_t volumes = ceilDiv(planes.end, size) - planes.begin / size;
  const int64_t longest = std::min(size, planes.size());
  // Enough groups to fill the device, in runs so long that most planes which they read are theirs.
  const int64_t wanted = ceilDiv(device.info().computeUnits * 16, tiles_ * volumes);
  const int64_t runs = std::clamp<int64_t>(longest / (4 * zTaps_), 1, wanted);
  device.launch(program_, "convolveMarching",
                gpu::Grid{{tiles_ * runs * volumes * kTeam, 1, 1}, {kTeam, 1, 1}},
                {in.buffer, made.buffer, planes.begin, planes.end,
                 static_cast<int32_t>(ceilDiv(longest, runs)), static_cast<int32_t>(runs), slab,
                 boundary_, shape_, weights_});
}

}  // namespace gput::cmds
