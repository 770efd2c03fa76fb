#pragma once

#include <array>
#include <optional>

#include "engine/node.h"
#include "kernels/convolve/march.h"
#include "ops/boundary.h"
#include "ops/convolve/taps.h"

namespace gput::ops {

// The fast way on a GPU, where all outputs have the same few weights.
class MarchingConvolution {
 public:
  struct Request {
    std::array<Taps, 3> axes;  // z, y and x, whole
    std::array<double, 3> pads;
    int64_t channels;
    Boundary boundary;
    SampleType in, work, out;
  };

  // Empty unless the device and the taps suit it.
  static std::optional<MarchingConvolution> choose(gpu::Device& device, const Request& request);

  void run(gpu::Device& device, const Tile& in, const Tile& made, const MarchShape& shape) const;

 private:
  MarchingConvolution(const Request& request, int64_t pitch);

  gpu::Argument weights_;
  Boundary boundary_;
  int64_t channels_;
  int64_t zTaps_;
  std::array<int64_t, 2> patch_;  // how many rows and samples of a row it makes
  gpu::Program program_{"convert", "boundary", "convolve/march"};
};

}  // namespace gput::ops
