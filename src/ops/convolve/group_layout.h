#pragma once

#include <optional>
#include <vector>

#include "kernels/convolve/convolve.h"
#include "ops/boundary.h"
#include "ops/convolve/taps.h"

namespace gput::ops {

// How convolvePatches divides a plane among work groups.
struct GroupLayout {
  std::vector<GroupSpan> columns;
  std::vector<GroupSpan> rows;
  int32_t pitch = 0;
  int64_t mostRowsRead = 0;
  int64_t mostRowsMade = 0;
};

// Empty when no patch fits in `room` values, or rows are too short for `lanes`.
std::optional<GroupLayout> chooseGroupLayout(const Taps& x, const Taps& y, int64_t channels,
                                             Boundary boundary, int64_t room, int64_t lanes);

}  // namespace gput::ops
