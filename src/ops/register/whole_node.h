#pragma once

#include "array/geometry/affine_map.h"
#include "engine/graph.h"
#include "kernels/register/register.h"
#include "kernels/render/volume.h"

namespace gput::ops {

// A node that reads the whole of each input, since a transform may lead anywhere in it. It computes
// each tile in `steps` parts.
class WholeNode : public Node {
 public:
  WholeNode(std::span<const Array> inputs, int64_t steps) : steps_(steps) {
    for (const Array& input : inputs) inputs_.push_back(Box::whole(input->header()));
  }

  [[nodiscard]] Parts parts(const Box&, PartSize) const override {
    return {steps_, [this](int64_t number) {
              Part part{.stage = static_cast<int32_t>(number)};
              for (const Box& box : inputs_) part.needs.push_back({part.needs.size(), box});
              return part;
            }};
  }

 private:
  std::vector<Box> inputs_;
  int64_t steps_;
};

// Describes the first three axes of a box to the sampler.
inline Volume denseVolume(const Box& box) {
  Volume volume{};
  for (size_t axis = 0; axis < 3; ++axis) {
    volume.size[axis] = static_cast<int32_t>(box[axis].size());
    volume.stride[axis] = static_cast<int32_t>(box.stride(axis));
  }
  volume.planes = volume.size[2];
  return volume;
}

inline Affine inFloats(const AffineMap& map) {
  Affine narrow{};
  for (size_t row = 0; row < 3; ++row) {
    for (size_t i = 0; i < 4; ++i) {
      narrow.rows[row][i] = static_cast<float>((i < 3 ? map.columns[i] : map.shift)[row]);
    }
  }
  return narrow;
}

}  // namespace gput::ops
