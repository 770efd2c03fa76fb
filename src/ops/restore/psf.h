#pragma once

#include <array>
#include <vector>

#include "ops/restore/scan_volumes.h"

namespace gput::ops {

// A Gaussian below this sigma, in voxels, hardly differs from one voxel.
inline constexpr double kLeastSigma = 0.25;

// A sampled Gaussian with a sum of 1, to four sigmas.
std::vector<double> gaussianWeights(double sigma);

// A point spread function.
struct Psf {
  std::array<int64_t, 3> sizes{1, 1, 1};
  std::array<int64_t, 3> centre{};  // the voxel at which the point lies
  std::vector<double> values;       // x fastest

  [[nodiscard]] std::array<int64_t, 3> placeOf(int64_t index) const {
    return {index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
  }

  // Sums it over the other two axes.
  [[nodiscard]] std::vector<double> profile(size_t axis) const;

  void crop(const Box& kept);

  // Cuts off tails that hold next to nothing, and scales it to a sum of 1.
  void trim();
};

// Throws Error if a PSF of so many samples is too large to hold.
void checkPsfSamples(double count);

// `sigmas` has one entry for all of the scan's spatial axes, or one for each.
Psf gaussianPsf(const std::vector<Length>& sigmas, const Header& header, const ScanVolumes& scan,
                const AxisHints& hints);

}  // namespace gput::ops
