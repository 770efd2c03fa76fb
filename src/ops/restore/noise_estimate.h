#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace gput::ops {

// The variance of the noise where the signal has this mean.
struct NoiseLevel {
  double mean = 0;
  double variance = 0;
};

inline constexpr size_t kMostNoiseLevels = 16;

// The noise of one volume, which may depend on the brightness.
struct Noise {
  // In order of their means, which all differ. The variance is linear between them, and constant
  // outside them. Empty if no noise was found.
  std::vector<NoiseLevel> levels;

  // Where the noise is stronger in some parts: factors on the variance, at the centres of equal
  // cells that fill the volume, x fastest. They are linear between those centres.
  std::array<int64_t, 3> cells{1, 1, 1};
  std::vector<float> gains{1};

  // If the volume is an MR magnitude: the standard deviation of the complex signal's noise.
  double ricianSigma = 0;
};

// The size of the blocks that estimateNoise needs of a volume. `isPlanar` keeps them in one slice.
std::array<int64_t, 3> noiseBlockFor(const std::array<int64_t, 3>& volume, bool isPlanar);

// `mosaic` is an array of `sizes`, made of whole blocks from all over the volume.
Noise estimateNoise(std::span<const double> mosaic, const std::array<int64_t, 3>& sizes,
                    const std::array<int64_t, 3>& block);

}  // namespace gput::ops
