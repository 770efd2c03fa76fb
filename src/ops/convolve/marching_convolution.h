#pragma once

#include "engine/node.h"
#include "ops/convolve/axis_filter.h"
#include "ops/flag.h"

namespace gput::ops {

// A GPU's way with the commonest filters of a volume, which reads it once.
class MarchingConvolution {
 public:
  // Empty unless the set has a program for it, and the job is long enough to load that.
  static std::optional<MarchingConvolution> choose(gpu::Device& device, const Header& output,
                                                   std::span<const AxisFilter> axes,
                                                   Boundary boundary);

  // A result that is not finite raises the flag.
  void run(gpu::Device& device, const Tile& in, const Tile& out, const Flag& flag) const;

 private:
  MarchingConvolution(gpu::Program program, std::span<const AxisFilter> axes, Boundary boundary)
      : program_(std::move(program)), axes_(axes), boundary_(boundary) {}

  gpu::Program program_;
  std::span<const AxisFilter> axes_;
  Boundary boundary_;
};

}  // namespace gput::ops
