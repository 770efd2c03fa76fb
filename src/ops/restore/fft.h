#pragma once

#include <array>
#include <vector>

#include "gpu/device.h"
#include "kernels/restore/fft.h"

namespace gput::ops {

// The most complex samples on a line, which must fit in any device's local memory.
inline constexpr int64_t kLongestFft = 4096;

// Returns the radices of the fewest stages for a length. nullopt if it has a factor above 5.
std::optional<std::vector<int>> fftRadices(int64_t length);

// A real block's sizes are these times lengths that have radices. Its FFT along y is half as long.
inline constexpr std::array<int64_t, 3> kFftUnits{FFT_WIDTH, 2, 1};

// What is held of a block. Each takes BlockFft::bytesFor, and `coverage` half of that.
struct BlockBuffers {
  gpu::Buffer data, estimate, coverage, spectrum;
  gpu::Buffer response;  // the PSF's spectrum
};

// Launches the kernels of kernels/restore/fft.cl, for real blocks of one size.
class BlockFft {
 public:
  BlockFft(gpu::Device& device, const std::array<int64_t, 3>& sizes);

  // The size of a buffer for a block or its spectrum.
  static int64_t bytesFor(const std::array<int64_t, 3>& sizes);

  [[nodiscard]] const FftBlock& block() const { return block_; }

  // Takes a spectrum back along z and y, takes a step of Richardson-Lucy, and transforms its result
  // along y and z.
  void step(const BlockBuffers& buffers, int32_t step) const;

  // Transforms along x, and then saves the spectrum as the response, or applies that and goes back.
  void filter(const BlockBuffers& buffers, int32_t action) const;

 private:
  void launch(const std::string& kernel, const FftAxis& axis, int64_t items,
              std::vector<gpu::Argument> arguments) const;

  gpu::Device& device_;
  gpu::Program program_;
  FftBlock block_;
  gpu::Buffer table_;
};

}  // namespace gput::ops
