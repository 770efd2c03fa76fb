#pragma once

#include <optional>

#include "engine/node.h"
#include "kernels/convolve/convolve.h"
#include "ops/boundary.h"
#include "ops/convolve/taps.h"
#include "ops/flag.h"

namespace gput::ops {

// The taps of one axis of a tile, on the device.
struct AxisTaps {
  AxisTaps(gpu::Device& device, size_t along, const Taps& given, SampleType work, double pad);

  size_t axis;
  TapLine line;
  int64_t lead;  // where the first output starts to read

  gpu::Buffer first, weights;

  // AXIS_PARAMETERS, after the line.
  std::vector<gpu::Argument> tables;
};

// Convolves a tile along several axes, in as few passes as suit the device.
class SeparableConvolver {
 public:
  SeparableConvolver(gpu::Device& device, SampleType work, Boundary boundary, bool sumsAsUnu);

  // The axes come slowest first. With `watches`, a result that is not finite raises the flag.
  void run(Tile from, SampleType fromType, const Tile& out, SampleType outType,
           std::span<const AxisTaps> axes, bool watches = false) const;

  [[nodiscard]] const gpu::Program& program() const { return program_; }
  Flag& flag() { return flag_; }

 private:
  // Which axes a CPU's pass takes as those of its kernel.
  struct Roles {
    const AxisTaps *z = nullptr, *y = nullptr, *x = nullptr;
    bool turnsLines = false;
    bool goesSingly = false;
  };

  [[nodiscard]] Roles chooseRoles(const Box& box, std::span<const AxisTaps> axes) const;
  [[nodiscard]] Roles rolesAlone(const Box& box, const AxisTaps& taps) const;
  [[nodiscard]] PatchArgs choosePatches(const Box& box, const Roles& roles) const;
  void runOnCpu(const Tile& from, const Tile& to, ConvolutionPass pass, const Roles& roles) const;
  void runSingly(const Tile& from, const Tile& to, ConvolutionPass pass,
                 const AxisTaps& taps) const;
  void runOnGpu(const Tile& from, const Tile& to, ConvolutionPass pass, const AxisTaps& taps) const;

  gpu::Device& device_;
  SampleType work_;
  Boundary boundary_;
  gpu::Program program_;
  AxisTaps identity_;
  int64_t block_;
  Flag flag_;
};

}  // namespace gput::ops
