#include "ops/restore/blocks.h"

#include <cmath>

#include "base/error.h"
#include "ops/restore/fft.h"

namespace gput::ops {
namespace {

// A block takes 18 bytes for each sample, so this many leave room in --memory 512M.
constexpr int64_t kUsualFftSamples = 16'800'000;

// Blocks are larger only if they would otherwise be this many times slower than a single one.
constexpr double kMostBlockWaste = 8;
constexpr int64_t kMostFftSamples = 500'000'000;

// An error outside a block may reach its core this much weakened.
constexpr double kSeamShare = 7e-4;

// Returns how far into a block an error from outside it spreads. This follows a step in the
// estimate through the rounds of the linearised iteration, along one axis.
int64_t haloFor(const std::vector<double>& profile, int64_t rounds) {
  constexpr int64_t kMostRounds = 200;
  // A PSF with a hard edge spreads errors farthest for its width.
  const int64_t width = std::ssize(profile);
  const int64_t depth = std::clamp<int64_t>(64, 9 * (width - 1) / 4, 8 * (width - 1));
  // Residual i is that of the block's sample i, which lies at index i + width / 2.
  std::vector<double> errors(depth + 2 * width), residuals(depth + width);
  std::vector<double> gains(errors.size(), 1);
  double coverage = 0;
  for (int64_t i = 0; i < width; ++i)
    gains[i] = std::min<double>(GREATEST_GAIN, 1 / (coverage += profile[i]));
  std::fill_n(errors.begin(), width / 2, 1);
  for (int64_t round = 0; round < std::min(rounds, kMostRounds); ++round) {
    for (int64_t i = 0; i < std::ssize(residuals); ++i) {
      residuals[i] = 0;
      for (int64_t k = 0; k < width; ++k) residuals[i] += profile[k] * errors[i + k];
    }
    for (int64_t i = 0; i < std::ssize(residuals); ++i) {
      for (int64_t k = 0; k < width; ++k) errors[i + k] -= profile[k] * residuals[i] * gains[i + k];
    }
  }
  int64_t halo = depth;
  while (halo > 0 && std::abs(errors[width / 2 + halo - 1]) < kSeamShare) --halo;
  return halo;
}

// One way to cut an axis.
struct AxisCut {
  int64_t size, core, count;
  double passes;  // roughly, the cost of its FFT for each sample
};

std::vector<AxisCut> cutsOf(size_t axis, int64_t voxels, int64_t halo, int64_t psfWidth) {
  // Longer lines no longer fit a CPU's first cache, or a GPU's local memory side by side.
  constexpr double kFastLength = 360;
  std::vector<AxisCut> cuts;
  for (int64_t size = kFftUnits[axis];; size += kFftUnits[axis]) {
    const int64_t length = axis == 1 ? size / 2 : size, room = size - (psfWidth - 1);
    if (length > kLongestFft || room > 2 * voxels + FFT_WIDTH) return cuts;
    if (!fftRadices(length)) continue;
    // The blocks at the ends have a halo on one side only.
    int64_t count = 1;
    if (room < voxels) count = 2;
    if (count == 2 && room < ceilDiv(voxels, 2) + halo) {
      if (room <= 2 * halo) continue;
      count = ceilDiv(voxels, room - 2 * halo);
    }
    const double overLong = std::max(0.0, static_cast<double>(length) / kFastLength - 1);
    cuts.push_back({size, ceilDiv(voxels, count), count,
                    static_cast<double>(fftRadices(length)->size()) + 2 * std::sqrt(overLong)});
  }
}

}  // namespace

DeconvolutionBlocks::DeconvolutionBlocks(const std::array<int64_t, 3>& volume,
                                         std::span<const Psf> psfs, int64_t rounds) {
  std::array<std::vector<AxisCut>, 3> cuts;
  double leastSamples = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    int64_t width = 1;
    for (const Psf& psf : psfs) {
      width = std::max(width, psf.sizes[axis]);
      if (width > kLongestFft / 2)
        throw Error("the PSF is {} voxels wide, over the limit of {}", width, kLongestFft / 2);
      std::vector<double> profile = psf.profile(axis);
      halo[axis] = std::max(halo[axis], haloFor(profile, rounds));
      std::ranges::reverse(profile);
      halo[axis] = std::max(halo[axis], haloFor(profile, rounds));
    }
    cuts[axis] = cutsOf(axis, volume[axis], halo[axis], width);
    leastSamples *= static_cast<double>(roundUp(volume[axis] + width - 1, kFftUnits[axis]));
  }

  // Reading and writing a block costs as much as this many stages, and launching it these samples.
  constexpr double kFixedPasses = 8;
  constexpr int64_t kLaunchSamples = 30'000;
  for (int64_t most = kUsualFftSamples; most < 2 * kMostFftSamples; most *= 2) {
    double leastCost = INFINITY, samples = INFINITY;
    for (const AxisCut& x : cuts[0]) {
      for (const AxisCut& y : cuts[1]) {
        for (const AxisCut& z : cuts[2]) {
          const int64_t each = x.size * y.size * z.size;
          if (each > std::min(most, kMostFftSamples)) break;
          const auto count = static_cast<double>(x.count * y.count * z.count);
          const double cost = count * static_cast<double>(each + kLaunchSamples) *
                              (kFixedPasses + x.passes + y.passes + z.passes);
          if (cost >= leastCost) continue;
          leastCost = cost;
          samples = count * static_cast<double>(each);
          sizes = {x.size, y.size, z.size};
          core = {x.core, y.core, z.core};
        }
      }
    }
    waste = samples / static_cast<double>(volume[0] * volume[1] * volume[2]);
    if (samples <= kMostBlockWaste * leastSamples) return;
  }
  if (std::isinf(waste)) throw Error("the PSF is too wide for an image this large; `crop` the PSF");
}

}  // namespace gput::ops
