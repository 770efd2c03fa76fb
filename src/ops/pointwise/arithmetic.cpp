#include "ops/pointwise/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/text.h"
#include "ops/pointwise/label_flow.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

Array modelAmong(std::span<const Array> arrays, const Formula& formula, const Policies& policies) {
  if (!formula.model && policies.pairsByPosition) return arrays[0];
  if (!formula.model)
    return std::ranges::max(arrays, {}, [](Array array) { return array->header().sampleCount(); });
  const auto before = std::span(formula.constants).first(*formula.model);
  return arrays[std::count(before.begin(), before.end(), std::nullopt)];
}

struct Operands {
  Array model;
  std::vector<Expression> values;
  Words contents;
  std::optional<size_t> channelAxis;
};

// The array repeats to fill the model's shape, and is first cast to the result's type.
Expression repeatedOperand(Graph& graph, Array array, const Header& model,
                           std::optional<SampleType> type) {
  const Header& input = array->header();
  const Expression value(
      input.shapeText() == model.shapeText() ? array : repeatToFill(graph, array, model));
  const bool isExact =
      !type || type == input.type || type == SampleType::Double || type == floatingFor(input.type);
  return isExact ? value : Expression(value, Cast{*type});
}

Operands operandsOf(Graph& graph, std::span<const Array> arrays, const Formula& formula,
                    const Policies& policies) {
  Operands operands{modelAmong(arrays, formula, policies)};
  auto& [model, values, contents, channelAxis] = operands;
  const Array* next = arrays.data();
  for (const std::optional<double>& constant : formula.constants) {
    if (constant) {
      values.emplace_back(*constant);
      contents.push_back(fmt::format("{:g}", *constant));
      continue;
    }
    const Array array = *next++;
    values.push_back(policies.pairsByPosition
                         ? repeatedOperand(graph, array, model->header(), formula.type)
                         : operandFor(graph, array, model, formula.hints, channelAxis));
    contents.push_back(array->header().contentAsOperand());
    if (!formula.type || array->header().type == formula.type) continue;
    contents.back() = fmt::format("({})({})", nrrdName(*formula.type), contents.back());
  }
  return operands;
}

// Integers become floating where the value may have a fraction.
Pointwise resultOf(Graph& graph, Expression value, const Operands& operands, const Formula& formula,
                   const Policies& policies) {
  const LabelFlow labels(graph, value, operands.model, policies.ignoresMeaning);
  const SampleType own = operands.model->header().type;
  const bool choosesType = !formula.type && !policies.keepsIntegerType;
  const bool widens = choosesType && !value.isWhole && !isFloating(own);
  SampleType type = formula.type.value_or(widens ? floatingTypeFor(value) : own);
  if (choosesType && !formula.model) type = labels.type().value_or(type);
  if (!policies.castsTruncate && !isFloating(type)) guardDigits(value);
  Pointwise result(operands.model, std::move(value), Cast::to(type, policies.castsTruncate));
  result.channelAxis = operands.channelAxis;
  labels.describe(result);
  if (widens) markWidened(result.output, own);
  return result;
}

}  // namespace

Array evaluate(Graph& graph, std::span<const Array> arrays, const Formula& formula,
               const Policies& policies) {
  const Operands operands = operandsOf(graph, arrays, formula, policies);
  const Opcode opcode = formula.applies->opcode;
  Pointwise result = resultOf(graph,
                              policies.propagatesNan ? Expression(opcode, operands.values)
                                                     : withNanAsFalse(opcode, operands.values),
                              operands, formula, policies);
  result.output.oldMin = result.output.oldMax = kUnset;
  result.output.sampleUnits.clear();
  result.output.content =
      fmt::format("{}({})", formula.applies->name, join(operands.contents, ","));
  return addPointwise(graph, std::move(result));
}

Array affine(Graph& graph, std::span<const Array> arrays, Formula formula, const Policies& policies,
             bool clamps) {
  if (!formula.constants[1]) formula.model = 1;
  const Operands operands = operandsOf(graph, arrays, formula, policies);
  const auto& [model, values, contents, channelAxis] = operands;
  Expression value = mapLinearly(values[1], values[0], values[2], values[3], values[4]);
  if (clamps) {
    value = {OP_CLAMP,
             {{OP_MINIMUM, {values[3], values[4]}}, value, {OP_MAXIMUM, {values[3], values[4]}}}};
  }
  Pointwise result = resultOf(graph, std::move(value), operands, formula, policies);
  result.output.content = fmt::format("affine({},{},{},{},{})", contents[1], contents[0],
                                      contents[2], contents[3], contents[4]);
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
