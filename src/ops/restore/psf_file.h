#pragma once

#include "ops/restore/psf.h"

namespace gput::ops {

// Reads the PSFs in an array, and puts them on the scan's grid. There is one for all channels, or
// one for each. Throws Error if they are empty, or larger than the scan.
std::vector<Psf> psfsOf(Graph& graph, Array file, Array image, const ScanVolumes& scan,
                        const AxisHints& hints);

}  // namespace gput::ops
