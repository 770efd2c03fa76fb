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

Array quantize(Graph& graph, Array input, const QuantizeParams& params) try {
  const ValueRange range = findRange(graph, input, params.range);
  const SampleType type = unsignedOfSize(params.bits / 8);
  const bool isLinear = params.gamma.isLinear();
  const Expression value(input);
  Pointwise levels(input,
                   {isLinear ? value : withGamma(value, range, params.gamma),
                    makeLevels(range.low, range.high, highestValue(type) + 1)},
                   {type, params.bits < 32 ? Overflow::Never : Overflow::Clamps});
  Header& output = levels.output;
  output.sampleUnits.clear();
  output.oldMin = range.low;
  output.oldMax = range.high;
  if (!isLinear) params.gamma.record(output, range);
  output.recordOperation("quantize", std::to_string(params.bits));
  const RangeParams& ends = params.range;
  const bool spansType = ends.blind8 && ends.low == RangeEnd{} && ends.high == RangeEnd{};
  if (input->header().type == SampleType::UChar && params.bits == 8 && isLinear && spansType) {
    levels.derivation.values = Derivation::Values::Kept;
  }
  return addPointwise(graph, std::move(levels));
} catch (const SamplesNeeded&) {
  return graph.addHeaderOnly(input, unsignedOfSize(params.bits / 8));
}

Array unquantize(Graph& graph, Array input, ValueRange range, SampleType type,
                 bool addsSignedOffset) {
  const Header& header = input->header();
  if (isFloating(header.type)) {
    throw Error("the samples are {} already, and only integers can be unquantized",
                shortName(header.type));
  }
  if (std::isnan(range.low)) range.low = header.oldMin;
  if (std::isnan(range.high)) range.high = header.oldMax;
  if (std::isnan(range.low) || std::isnan(range.high)) range = {0, 1};
  // unu adds a signed type's lowest value, where it ought to subtract it.
  const double lowest = (addsSignedOffset ? 1 : -1) * lowestValue(header.type);
  const Expression level =
      lowest == 0 ? Expression(input) : Expression(OP_ADD, {Expression(input), lowest});
  const double levels = std::ldexp(1, static_cast<int>(8 * sizeOf(header.type)));
  Pointwise result(input, mapLinearly(level, -0.5, levels - 0.5, range.low, range.high),
                   addsSignedOffset ? Cast{type} : Cast::checked(type));
  result.output.oldMin = result.output.oldMax = kUnset;
  result.output.recordOperation("unquantize");
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
