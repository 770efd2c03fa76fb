#pragma once

#include "ops/restore/block_bands.h"
#include "ops/restore/noise_estimate.h"

namespace gput::ops {

// The `bins` come from the quietest part of a volume. This sets the cells and gains of `noise`, for
// parts where it is stronger, as in parallel MR imaging.
// `counts` are the mosaic's blocks along each axis.
void mapNoise(Noise& noise, const std::vector<BlockBands>& blocks,
              const std::vector<BlockBands>& bins, const std::array<int64_t, 3>& counts);

}  // namespace gput::ops
