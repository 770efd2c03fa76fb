#pragma once

#include <optional>
#include <vector>

#include "ops/rearrange/move.h"

namespace gput::ops {

// Where one axis of the input goes. Position j of the result is the input's first + j * step.
struct AxisOrigin {
  std::optional<size_t> becomes;  // unset when the result has only `first`, and lacks the axis
  int64_t first = 0;
  int64_t step = 1;  // or -1
};

// Each sample of the output is one of the input, or padding.
class Rearrangement : public Node {
 public:
  Rearrangement(const Header& input, Header result, std::vector<AxisOrigin> origins,
                Boundary boundary = Boundary::Bleed, uint64_t padBits = 0);

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override;
  [[nodiscard]] double effort(const Box&) const override { return 0.5; }
  void run(gpu::Device& device, const Work& work) override;

 private:
  // Without its strides. Sets `needed` to the positions that it reads.
  [[nodiscard]] AxisMove moveAlong(size_t axis, const Box& outputBox, Range& needed) const;

  Box whole_;
  std::vector<AxisOrigin> origins_;
  Boundary boundary_;
  uint64_t padBits_;
};

}  // namespace gput::ops
