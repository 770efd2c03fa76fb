#pragma once

#include <array>
#include <optional>

#include "cmds/shared/taps.h"

namespace gput::cmds {

// A convolution by kernels/convolve_march.cl.
class Marching {
 public:
  struct Request {
    std::array<Taps, 3> axes;  // z, y and x
    std::array<double, 3> pads;
    int64_t channels;
    Boundary boundary;
    SampleType in, work, out;
  };

  // Empty unless the device and the taps suit it.
  static std::optional<Marching> choose(gpu::Device& device, const Request& request);

  void apply(gpu::Device& device, const Slab& in, Planes slab, const Slab& made,
             Range planes) const;

 private:
  Marching(const Request& request, int64_t pitch);

  // As the kernel declares it.
  struct Shape {
    std::array<int64_t, 3> size, first;
  };

  Shape shape_{};
  gpu::Argument weights_;
  Boundary boundary_;
  int64_t zTaps_;
  int64_t tiles_;
  gpu::Program program_{"convert", "boundary", "convolve_march"};
};

}  // namespace gput::cmds
