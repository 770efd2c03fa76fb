#pragma once

#include "engine/node.h"
#include "ops/convolve/axis_filter.h"
#include "ops/flag.h"

namespace gput::ops {

// A GPU's fast path for 3-D filters of 3, 5 or 11 taps per axis. It reads the volume only once.
class MarchingConvolution {
 public:
  // Returns nullopt unless this device, sample type, boundary and these filters allow it.
  static std::optional<MarchingConvolution> choose(gpu::Device& device, const Header& output,
                                                   std::span<const AxisFilter> axes,
                                                   Boundary boundary);

  // Filters one tile, and sets `flag` if any result is NaN or infinite.
  void run(gpu::Device& device, const Tile& in, const Tile& out, const Flag& flag) const;

 private:
  MarchingConvolution(gpu::Program program, std::span<const AxisFilter> axes, Boundary boundary)
      : program_(std::move(program)), axes_(axes), boundary_(boundary) {}

  gpu::Program program_;
  std::span<const AxisFilter> axes_;
  Boundary boundary_;
};

}  // namespace gput::ops
