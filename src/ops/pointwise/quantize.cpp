#include "ops/pointwise/quantize.h"

#include <fmt/core.h>
#include <cmath>

#include "base/error.h"
#include "ops/levels.h"
#include "ops/pointwise/pointwise.h"

namespace gput::ops {
namespace {

// Unlike `gamma`, it clamps first.
Expression withGamma(const Expression& value, ValueRange range, const Gamma& gamma) {
  const auto [low, high] = range;
  const bool inverts = gamma.value < 0;
  const Expression position(OP_DIVIDE, {{OP_SUBTRACT, {value, low}}, high - low});
  const Expression curved = gamma.curve({OP_CLAMP, {0.0, position, 1.0}});
  return {OP_ADD,
          {{OP_MULTIPLY, {inverts ? low - high : high - low, curved}}, inverts ? high : low}};
}

}  // namespace

Array quantize(Graph& graph, Array input, const QuantizeParams& request) try {
  const ValueRange range = findRange(graph, input, request.range);
  const SampleType type = unsignedOfSize(request.bits / 8);
  const bool isLinear = request.gamma.isLinear();
  const Expression value(input);
  Pointwise levels(input,
                   {isLinear ? value : withGamma(value, range, request.gamma),
                    makeLevels(range.low, range.high, highestValue(type) + 1)},
                   {type, request.bits < 32 ? Overflow::Never : Overflow::Clamps});
  Header& output = levels.output;
  output.sampleUnits.clear();
  output.oldMin = range.low;
  output.oldMax = range.high;
  if (!isLinear) request.gamma.record(output, range);
  output.recordOperation("quantize", std::to_string(request.bits));
  const RangeRequest& ends = request.range;
  const bool spansType = ends.blind8 && ends.low == RangeEnd{} && ends.high == RangeEnd{};
  if (input->header().type == SampleType::UChar && request.bits == 8 && isLinear && spansType) {
    levels.derivation.values = Derivation::Values::Kept;
  }
  return addPointwise(graph, std::move(levels));
} catch (const SamplesNeeded&) {
  return graph.addHeaderOnly(input, unsignedOfSize(request.bits / 8));
}

Array unquantize(Graph& graph, Array input, ValueRange range, SampleType type, bool asUnu) {
  const Header& header = input->header();
  if (isFloating(header.type)) {
    throw Error("the samples are {} already, and only integers can be unquantized",
                shortName(header.type));
  }
  if (std::isnan(range.low)) range.low = header.oldMin;
  if (std::isnan(range.high)) range.high = header.oldMax;
  if (std::isnan(range.low) || std::isnan(range.high)) range = {0, 1};
  // unu adds a signed type's lowest value, where it ought to subtract it.
  const double lowest = (asUnu ? 1 : -1) * lowestValue(header.type);
  const Expression level =
      lowest == 0 ? Expression(input) : Expression(OP_ADD, {Expression(input), lowest});
  const double levels = std::ldexp(1, static_cast<int>(8 * sizeOf(header.type)));
  Pointwise result(input, mapLinearly(level, -0.5, levels - 0.5, range.low, range.high),
                   Cast::to(type, asUnu));
  result.output.oldMin = result.output.oldMax = kUnset;
  result.output.recordOperation("unquantize");
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
