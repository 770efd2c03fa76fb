#include "ops/pointwise/gamma.h"

#include <fmt/core.h>

#include <cmath>

#include "array/values/value_kind.h"
#include "ops/pointwise/pointwise.h"

namespace gput::ops {

Expression Gamma::curve(const Expression& position) const {
  if (!isSrgb)
    return std::abs(value) == 1 ? position : Expression(OP_POWER, {position, std::abs(1 / value)});
  // Written so that 1 gives 1 exactly.
  const Expression dark(OP_MULTIPLY, {position, 12.92});
  const Expression below(OP_SUBTRACT, {{OP_POWER, {position, 1 / 2.4}}, 1.0});
  const Expression bright(OP_ADD, {{OP_MULTIPLY, {below, 1.055}}, 1.0});
  return {OP_CHOOSE, {{OP_AT_MOST, {position, 0.0031308}}, dark, bright}};
}

void Gamma::record(Header& header, ValueRange range) const {
  header.recordOperation("gamma",
                         fmt::format("{:g},{:g},{}", range.low, range.high,
                                     isSrgb ? "srgb" : fmt::format("{:g}", 1 / std::abs(value))));
}

Array applyGamma(Graph& graph, Array input, const RangeParams& range, const Gamma& gamma,
                 std::optional<SampleType> type, const Policies& policies) {
  const SampleType own = input->header().type;
  const bool isPower = !gamma.isSrgb && std::abs(gamma.value) != 1;
  const bool widens =
      !type && !policies.keepsIntegerType && !isFloating(own) && (isPower || gamma.isSrgb);
  const SampleType resultType = type.value_or(widens ? floatingFor(own) : own);
  ValueRange found;
  try {
    found = findRange(graph, input, range);
  } catch (const SamplesNeeded&) {
    return graph.addHeaderOnly(input, resultType);
  }
  auto [low, high] = found;
  if (low == high) ++high;
  Expression position = mapLinearly(Expression(input), low, high, 0.0, 1.0);
  if (isPower && range.low != RangeEnd{} && !policies.propagatesNan)
    position = {OP_MAXIMUM, {0.0, position}};
  const Expression curved = gamma.curve(position);
  const double start = gamma.value < 0 ? 1 : 0;
  Pointwise result(input, mapLinearly(curved, start, 1 - start, low, high),
                   Cast::to(resultType, policies.castsTruncate));
  if (widens) markWidened(result.output, own);
  gamma.record(result.output, {low, high});
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
