#include "ops/convolve/non_finite.h"

#include <cmath>

#include "ops/pointwise/pointwise.h"

namespace gput::ops {
namespace {

// Filters one axis, from the weighted sum of the finite samples and the sum of their weights.
Array convolveFinite(Graph& graph, Array input, size_t axis, ConvolveParams params,
                     NonFinite nonFinite) {
  Header output = input->header();
  output.type = params.work = SampleType::Double;
  output.axes[axis].size = params.axes[axis].sampling().outputSize;
  for (size_t other = 0; other < output.axes.size(); ++other) {
    if (other != axis) params.axes[other] = AxisFilter(output.axes[other].size);
  }
  const auto sumOf = [&](Expression value, double pad, Derivation::Values values) {
    Pointwise terms(input, std::move(value), {SampleType::Double});
    terms.derivation.values = values;
    if (values == Derivation::Values::Other) terms.output.keyValues.clear();
    Header sums = output;
    sums.keyValues = terms.output.keyValues;
    ConvolveParams summing = params;
    summing.edges.pad = std::isfinite(params.edges.pad) ? pad : 0;
    return convolve(graph, addPointwise(graph, std::move(terms)), sums, summing);
  };
  const Expression sample(input);
  const Array sum =
      sumOf({OP_IF_EXISTS, {sample, 0.0}}, params.edges.pad, Derivation::Values::Kept);
  const Expression weight(sumOf({OP_EXISTS, {sample}}, 1, Derivation::Values::Other));
  const Expression value = nonFinite == NonFinite::Renormalised
                               ? Expression(OP_DIVIDE, {Expression(sum), weight})
                               : Expression(sum);
  Pointwise result(sum, {OP_CHOOSE, {weight, value, kUnset}}, {SampleType::Double});
  result.derivation.values = Derivation::Values::Kept;
  return addPointwise(graph, std::move(result));
}

}  // namespace

// Axis by axis from the fastest, as in unu, since here the order shows in the result.
Array convolve(Graph& graph, Array input, Header output, ConvolveParams params,
               NonFinite nonFinite) {
  params.skipsNonFinite = nonFinite >= NonFinite::Stays && isFloating(input->header().type);
  params.fillsNonFinite = nonFinite == NonFinite::Filled;
  if (nonFinite == NonFinite::Spreads || nonFinite >= NonFinite::Stays)
    return convolve(graph, input, std::move(output), std::move(params));
  for (size_t axis = 0; axis < params.axes.size(); ++axis) {
    if (!params.axes[axis].isIdentity())
      input = convolveFinite(graph, input, axis, params, nonFinite);
  }
  // Along an axis that is only copied, no weight is left where a sample is left out.
  const Expression value(OP_IF_EXISTS, {Expression(input), kUnset});
  Pointwise result(input, isFloating(output.type) ? value : Expression(OP_ROUND_HALVES_UP, {value}),
                   {output.type, Overflow::Clamps});
  result.output = std::move(output);
  result.output.keyValues = input->header().keyValues;
  result.derivation.values = Derivation::Values::Kept;
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
