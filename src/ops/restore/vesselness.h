#pragma once

#include "ops/restore/scan_volumes.h"

namespace gput::ops {

struct VesselnessParams : RestoreParams {
  std::vector<Length> scales;  // the sigmas of the Gaussians
  bool isDark = false;

  // Frangi's c. By default, half the greatest norm of a Hessian in each volume.
  std::optional<double> contrast;
};

// Frangi's measure, from 0 to 1: the greatest over the scales.
Array vesselness(Graph& graph, Array scan, const VesselnessParams& params);

}  // namespace gput::ops
