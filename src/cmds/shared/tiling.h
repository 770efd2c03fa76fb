#pragma once

#include <optional>
#include <vector>

#include "cmds/shared/taps.h"

namespace gput::cmds {

// How convolveTiles divides a plane among work groups.
struct Tiling {
  // As kernels/convolve.cl declares it.
  struct Span {
    int32_t madeBegin, madeEnd;
    int32_t readBegin, readEnd;
  };

  std::vector<Span> columns;
  std::vector<Span> rows;
  int32_t pitch = 0;
  int64_t mostRowsRead = 0;
  int64_t mostRowsMade = 0;
};

// Empty when no tile fits in `room` values, or rows are too short for `lanes`.
std::optional<Tiling> chooseTiling(const Taps& x, const Taps& y, int64_t channels,
                                   Boundary boundary, int64_t room, int64_t lanes);

}  // namespace gput::cmds
