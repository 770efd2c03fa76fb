#pragma once

#include "ops/restore/scan_volumes.h"

namespace gput::ops {

struct DeconvolveParams : RestoreParams {
  std::vector<Length> sigmas;  // of a Gaussian PSF, unless there is an array
  int64_t rounds = 20;
};

// Richardson-Lucy deconvolution. A volume with negative samples is taken from its least one.
Array deconvolve(Graph& graph, Array scan, Array psf, const DeconvolveParams& params);

}  // namespace gput::ops
