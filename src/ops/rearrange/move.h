#pragma once

#include <vector>

#include "engine/node.h"
#include "ops/boundary.h"

namespace gput::ops {

// One axis of a move. Position p, of `count`, takes the input's position first + p * step, which
// the boundary brings inside an axis of `size`.
struct AxisMove {
  int64_t count = 1;
  int64_t first = 0;
  int64_t step = 1;  // -1 only where all positions are inside
  int64_t size = 1;

  // The position that the input's buffer starts with.
  int64_t begin = 0;

  int64_t fromStride = 0;
  int64_t toStride = 0;
};

struct MoveParams {
  SampleType type;
  std::vector<AxisMove> axes;  // in the output's order
  int64_t toStart = 0;
  Boundary boundary = Boundary::Bleed;
  uint64_t padBits = 0;
};

// Every operation that rearranges samples comes down to this.
void moveSamples(gpu::Device& device, const gpu::Buffer& from, const gpu::Buffer& to,
                 const MoveParams& moving);

// Moves a part's one input into its share of the tile. `in` is the input's box, and its axis
// order[i] is the tile's axis i.
void placeShare(gpu::Device& device, const Work& work, SampleType type, const Box& in,
                const std::vector<size_t>& order);

}  // namespace gput::ops
