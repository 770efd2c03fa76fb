#pragma once

#include <array>
#include <span>

#include "ops/restore/psf.h"

namespace gput::ops {

// How a volume is deconvolved: in blocks that each give a core of the result, from that core and a
// halo. It depends on nothing but the arguments of the constructor.
struct DeconvolutionBlocks {
  // Throws Error if a PSF is too wide for the FFT.
  DeconvolutionBlocks(const std::array<int64_t, 3>& volume, std::span<const Psf> psfs,
                      int64_t rounds);

  std::array<int64_t, 3> core{}, halo{};
  std::array<int64_t, 3> sizes{};  // of the FFT, which also has room for the PSF
  double waste = 1;                // the samples of all blocks, for each of the volume
};

}  // namespace gput::ops
