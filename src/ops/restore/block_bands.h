#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace gput::ops {

// The mean of a block or of several, and the mean square of the DCT coefficients in three bands.
struct BlockBands {
  double mean = 0;
  double low = 0;
  double middle = 0;
  double high = 0;
  int64_t number = 0;  // of a block, in the mosaic
  bool isPartlyFlat = false;
  bool isTextured = false;

  bool isFlat() const { return low + middle + high == 0; }

  // Sparse counts are partly flat too, but their spectrum is nearly white.
  bool isCleanEdge() const { return isPartlyFlat && low > 2 * high; }
};

// Measures each block of a mosaic of `sizes` that has only finite samples.
std::vector<BlockBands> bandsOfMosaic(std::span<const double> mosaic,
                                      const std::array<int64_t, 3>& sizes,
                                      const std::array<int64_t, 3>& block);

}  // namespace gput::ops
