#include "ops/pointwise/quantize.h"

#include <fmt/core.h>
#include <cmath>

#include "ops/levels.h"
#include "ops/pointwise/pointwise.h"

namespace gput::ops {
namespace {

// Raises the position within the range to `power`, and reverses it if that is negative.
Expression withGamma(const Expression& value, ValueRange range, double power) {
  const auto [low, high] = range;
  const Expression position(OP_DIVIDE, {{OP_SUBTRACT, {value, low}}, high - low});
  const Expression curved(OP_POWER, {{OP_CLAMP, {0.0, position, 1.0}}, std::abs(power)});
  return {OP_ADD,
          {{OP_MULTIPLY, {power < 0 ? low - high : high - low, curved}}, power < 0 ? high : low}};
}

}  // namespace

Array quantize(Graph& graph, Array input, const Quantizing& request) {
  const ValueRange range = findRange(graph, input, request.range);
  const SampleType type = unsignedOfSize(request.bits / 8);
  const bool isLinear = request.gamma == 1;
  const Expression value(input);
  Pointwise levels(input,
                   {isLinear ? value : withGamma(value, range, 1 / request.gamma),
                    makeLevels(range.low, range.high, highestValue(type) + 1)},
                   {type, request.bits < 32 ? Overflow::Never : Overflow::Clamps});
  Header& output = levels.output;
  output.sampleUnits.clear();
  output.oldMin = range.low;
  output.oldMax = range.high;
  if (!isLinear) {
    output.recordOperation(
        "gamma", fmt::format("{:g},{:g},{:g}", range.low, range.high, 1 / std::abs(request.gamma)));
  }
  output.recordOperation("quantize", std::to_string(request.bits));
  const RangeRequest& ends = request.range;
  const bool spansType = ends.blind8 && ends.low == RangeEnd{} && ends.high == RangeEnd{};
  if (input->header().type == SampleType::UChar && request.bits == 8 && isLinear && spansType) {
    levels.derivation.values = Derivation::Values::Kept;
  }
  return addPointwise(graph, std::move(levels));
}

}  // namespace gput::ops
