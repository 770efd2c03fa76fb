#pragma once

#include <vector>

#include "engine/node.h"
#include "ops/boundary.h"

namespace gput::ops {

// One axis of a strided copy. Output index p, of `count`, reads input index first + p * step, which
// the boundary condition brings inside an axis of `size`. Strides are in samples.
struct AxisMove {
  int64_t count = 1;
  int64_t first = 0;
  int64_t step = 1;  // -1 only where all positions are inside
  int64_t size = 1;

  // The input index at which the input's buffer starts.
  int64_t begin = 0;

  int64_t fromStride = 0;
  int64_t toStride = 0;
};

struct MoveParams {
  SampleType type;
  std::vector<AxisMove> axes;  // in the output's order
  int64_t toStart = 0;         // the offset of the first output sample in its buffer
  Boundary boundary = Boundary::Bleed;
  uint64_t padBits = 0;  // the bits of a padding sample
};

// Launches an N-D strided copy, on which crop, pad, flip, permute, join and reshape are all built.
void moveSamples(gpu::Device& device, const gpu::Buffer& from, const gpu::Buffer& to,
                 const MoveParams& moving);

// Copies the one input of `work` into the box `work.part.share` of the output tile. `in` is the
// input's box, and its axis order[i] is the output's axis i. It repeats along an axis that it
// lacks.
void placeShare(gpu::Device& device, const Work& work, SampleType type, const Box& in,
                const std::vector<size_t>& order);

}  // namespace gput::ops
