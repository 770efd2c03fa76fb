#pragma once

#include "array/box.h"

namespace gput::io::zarr {

// Where the samples of a box lie in a buffer. Offsets and strides are in samples.
struct Strided {
  // The buffer holds `stored`, which contains `box`, with its axes in this order or else their own.
  Strided(const Box& box, const Box& stored, const std::vector<size_t>& axisOrder = {});

  // One past the offset of the box's last sample.
  int64_t end = 1;
  int64_t first = 0;
  std::vector<int64_t> strides;
};

// Copies a box between two buffers. If all of the source's strides are 0, this fills the box.
void copySamples(const Box& box, int64_t sampleBytes, const std::byte* from, const Strided& source,
                 std::byte* to, const Strided& target);

// Returns the index of a box's first sample.
std::vector<int64_t> cornerOf(const Box& box);

// Returns a chunk as it is stored: at its full size, even past the array's end.
Box padded(Box chunk, const std::vector<int64_t>& sizes);

}  // namespace gput::io::zarr
