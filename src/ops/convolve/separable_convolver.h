#pragma once

#include "engine/node.h"
#include "kernels/convolve/convolve.h"
#include "ops/boundary.h"
#include "ops/convolve/axis_filter.h"
#include "ops/flag.h"

namespace gput::ops {

// The filter weights for one axis of a tile, uploaded to the device.
struct AxisTaps {
  AxisTaps(gpu::Device& device, size_t along, const Taps& given, SampleType work, double pad);

  size_t axis;
  TapLine line;
  int64_t lead;  // the input index of the first output's first tap

  gpu::Buffer first, weights;

  // The kernel arguments that follow `line`: `first`, `weights` and the padding value.
  std::vector<gpu::Argument> tables;
};

// Launches the kernels that convolve a tile: one axis at a time on a GPU, up to three on a CPU.
class SeparableConvolver {
 public:
  SeparableConvolver(gpu::Device& device, SampleType work, Boundary boundary, bool sumsAxisByAxis);

  // `axes` come slowest first. With `flagsNonFinite`, a NaN or infinite result sets flag().
  void run(Tile from, SampleType fromType, const Tile& out, SampleType outType,
           std::span<const AxisTaps> axes, bool flagsNonFinite = false) const;

  [[nodiscard]] const gpu::Program& program() const { return program_; }
  Flag& flag() { return flag_; }

 private:
  // Which axes one launch on a CPU filters as the kernel's z, y and x. Null if there is none.
  struct Roles {
    const AxisTaps *z = nullptr, *y = nullptr, *x = nullptr;
    bool transposesLines = false;  // short or non-uniform rows are transposed into columns
    bool isScalar = false;         // there are too few lines to vectorise, so use the scalar kernel
  };

  [[nodiscard]] Roles chooseRoles(const Box& box, std::span<const AxisTaps> axes) const;
  [[nodiscard]] Roles rolesAlone(const Box& box, const AxisTaps& taps) const;
  [[nodiscard]] PatchArgs choosePatches(const Box& box, const Roles& roles) const;
  void runOnCpu(const Tile& from, const Tile& to, ConvolutionPass pass, const Roles& roles) const;
  void runScalar(const Tile& from, const Tile& to, ConvolutionPass pass,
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
