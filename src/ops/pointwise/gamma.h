#pragma once

#include "ops/pointwise/expression.h"
#include "ops/policies.h"
#include "ops/reduce/value_range.h"

namespace gput::ops {

struct Gamma {
  // Values are raised to the power 1/|value|. A negative value also inverts them.
  double value = 1;

  // If true, the sRGB curve is used instead.
  bool isSrgb = false;

  [[nodiscard]] bool isLinear() const { return value == 1 && !isSrgb; }

  // Applies the curve to a position from 0 to 1, without any inversion.
  [[nodiscard]] Expression curve(const Expression& position) const;

  // Records the operation in the header's `content`.
  void record(Header& header, ValueRange range) const;
};

// Applies a gamma curve within a range of values. Integers become floating, unless a type is given.
Array applyGamma(Graph& graph, Array input, const RangeParams& range, const Gamma& gamma,
                 std::optional<SampleType> type, const Policies& policies);

}  // namespace gput::ops
