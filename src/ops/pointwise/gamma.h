#pragma once

#include "ops/pointwise/expression.h"
#include "ops/reduce/value_range.h"

namespace gput::ops {

struct Gamma {
  // Below 0 it also inverts.
  double value = 1;

  // Set for the curve of sRGB instead.
  bool isSrgb = false;

  [[nodiscard]] bool isLinear() const { return value == 1 && !isSrgb; }

  // What becomes of a position from 0 to 1, before any inverting.
  [[nodiscard]] Expression curve(const Expression& position) const;

  void record(Header& header, ValueRange range) const;
};

// Integers become floating, unless a type is given. As unu, they are cast back as in C, and a value
// below the range gives NaN.
Array applyGamma(Graph& graph, Array input, const RangeRequest& range, const Gamma& gamma,
                 std::optional<SampleType> type, bool asUnu);

}  // namespace gput::ops
