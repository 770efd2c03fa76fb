#include "ops/pointwise/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "core/axes.h"
#include "core/error.h"
#include "core/keys/keys.h"
#include "core/text.h"
#include "core/value_kind.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

const Header& modelAmong(std::span<const Header> inputs, const Formula& formula) {
  if (!formula.model && formula.repeats) return inputs[0];
  if (!formula.model) return *std::ranges::max_element(inputs, {}, &Header::sampleCount);
  const auto before = std::span(formula.constants).first(*formula.model);
  return inputs[std::count(before.begin(), before.end(), std::nullopt)];
}

// What becomes of any labels in the input that gives the header.
Derivation deriveFrom(const Header& model, std::span<const Header> inputs, const Formula& formula) {
  Derivation derivation = Derivation::of(model, Derivation::Values::Other);
  const Operator& operation = *formula.applies;
  if (operation.holds != nullptr && inputs.size() == 1) {
    derivation.values = Derivation::Values::Tested;
    derivation.test = [holds = operation.holds, constants = formula.constants](double label) {
      return holds(constants[0].value_or(label), constants[1].value_or(label));
    };
    return derivation;
  }
  // Its labels survive if all else that can reach the result is background, a mask or more labels.
  const Header* next = inputs.data();
  for (size_t slot = 0; slot < formula.constants.size(); ++slot) {
    const std::optional<double>& constant = formula.constants[slot];
    const Header* const array = constant ? nullptr : next++;
    const bool passes = operation.passes.find("abc"[slot]) != std::string_view::npos;
    const bool isHarmless = array == &model ? passes
                            : constant      ? !passes || *constant == 0
                                       : !passes || sizeOf(array->type) == 1 || isLabelMap(*array);
    if (!isHarmless) return derivation;
  }
  derivation.values = Derivation::Values::Kept;
  // Only a product is sure to leave the background alone.
  if (inputs.size() > 1 && operation.name != "x") {
    for (const size_t axis : Axes(model).space) derivation.axes[axis].reach = INFINITY;
  }
  return derivation;
}

struct Operands {
  std::vector<Expression> values;
  Words contents;
  std::optional<size_t> channelAxis;
};

Operands operandsOf(Graph& graph, std::span<const Array> arrays, const Formula& formula,
                    const Header& model, const Cast& cast) {
  Operands operands;
  auto& [values, contents, channelAxis] = operands;
  const Array* next = arrays.data();
  for (const std::optional<double>& constant : formula.constants) {
    if (constant) {
      values.emplace_back(*constant);
      contents.push_back(fmt::format("{:g}", *constant));
      continue;
    }
    Array array = *next++;
    const Header& input = array->header();
    if (formula.repeats && input.shapeText() != model.shapeText()) {
      array = repeatToFill(graph, array, model);
    }
    values.push_back(operandFor(graph, array, model, formula.hints, channelAxis));
    contents.push_back(input.contentAsOperand());
    if (!formula.type || input.type == cast.type) continue;
    contents.back() = fmt::format("({})({})", nrrdName(cast.type), contents.back());
    const bool isExact = cast.type == SampleType::Double ||
                         (cast.type == SampleType::Float && fitsFloat(input.type));
    if (!isExact) values.back() = {values.back(), cast};
  }
  return operands;
}

}  // namespace

Array evaluate(Graph& graph, std::span<const Array> arrays, const Formula& formula) {
  std::vector<Header> inputs;
  for (const Array array : arrays) inputs.push_back(array->header());
  const Header& model = modelAmong(inputs, formula);
  const Cast cast{formula.type.value_or(model.type)};
  Operands operands = operandsOf(graph, arrays, formula, model, cast);
  Pointwise result(arrays[&model - inputs.data()],
                   {formula.applies->opcode, std::move(operands.values)}, cast);
  result.channelAxis = operands.channelAxis;
  result.derivation = deriveFrom(model, inputs, formula);
  result.output.oldMin = result.output.oldMax = kUnset;
  result.output.sampleUnits.clear();
  result.output.content =
      fmt::format("{}({})", formula.applies->name, join(operands.contents, ","));
  return addPointwise(graph, std::move(result));
}

Array affine(Graph& graph, std::span<const Array> arrays, Formula formula, bool clamps) {
  std::vector<Header> inputs;
  for (const Array array : arrays) inputs.push_back(array->header());
  if (!formula.constants[1]) formula.model = 1;
  const Header& model = modelAmong(inputs, formula);
  const Cast cast{formula.type.value_or(model.type)};
  const auto [values, contents, channelAxis] = operandsOf(graph, arrays, formula, model, cast);
  Expression value = mapLinearly(values[1], values[0], values[2], values[3], values[4]);
  if (clamps) {
    value = {OP_CLAMP,
             {{OP_MINIMUM, {values[3], values[4]}}, value, {OP_MAXIMUM, {values[3], values[4]}}}};
  }
  Pointwise result(arrays[&model - inputs.data()], std::move(value), cast);
  result.channelAxis = channelAxis;
  result.output.content = fmt::format("affine({},{},{},{},{})", contents[1], contents[0],
                                      contents[2], contents[3], contents[4]);
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
