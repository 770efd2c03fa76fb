#pragma once

#include "ops/restore/scan_volumes.h"

namespace gput::ops {

struct DenoiseParams : RestoreParams {
  std::optional<double> sigma;  // of the noise; by default it is estimated for each volume
  double strength = 1;
  bool isRician = false;
};

// Non-local means. By default the result has the scan's type.
Array denoise(Graph& graph, Array scan, const DenoiseParams& params);

}  // namespace gput::ops
