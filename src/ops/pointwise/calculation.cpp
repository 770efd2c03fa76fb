#include "ops/pointwise/calculation.h"

#include <map>

#include "array/values/value_kind.h"
#include "ops/pointwise/label_flow.h"
#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

bool isTruth(const Syntax& syntax) {
  return syntax.opcode >= OP_BELOW && syntax.opcode <= OP_EITHER;
}

class Calculator {
 public:
  Calculator(Graph& graph, std::span<const Array> inputs, const AxisHints& hints)
      : graph_(graph), inputs_(inputs), hints_(hints) {}

  // Returns the array that gives the result its shape and header.
  [[nodiscard]] Array modelOf(const Syntax& syntax) const {
    const Array largest = largestIn(syntax);
    return largest != nullptr ? largest : inputs_[0];
  }

  Pointwise compile(const Syntax& syntax, std::optional<SampleType> wanted) {
    Operands operands{modelOf(syntax)};
    Expression value = expressionOf(syntax, operands);
    const LabelFlow labels(graph_, value, operands.model, false);
    const SampleType usual = isTruth(syntax) ? SampleType::UChar : floatingTypeFor(value);
    Cast cast = Cast::checked(wanted.value_or(labels.type().value_or(usual)));
    if (!isFloating(cast.type)) {
      cast = {.type = cast.type,
              .overflow = isTruth(syntax) ? Overflow::Never : Overflow::Clamps,
              .rounds = true};
    }
    if (!isFloating(cast.type) || (!wanted && value.isWhole)) guardDigits(value);
    Pointwise result(operands.model, std::move(value), cast);
    result.channelAxis = operands.channelAxis;
    labels.describe(result);
    return result;
  }

 private:
  struct Operands {
    Array model;
    std::optional<size_t> channelAxis;
    std::map<size_t, Expression> known;
  };

  // Returns the largest array that is read voxel by voxel, not through a statistic. Null if none.
  [[nodiscard]] Array largestIn(const Syntax& syntax) const {
    if (syntax.opcode == OP_LOAD) return inputs_[syntax.input];
    const auto rankOf = [&](Array array) {
      return std::pair(array->header().sampleCount(),
                       inputs_.end() - std::ranges::find(inputs_, array));
    };
    Array largest = nullptr;
    for (const Syntax& operand : syntax.operands) {
      const Array found = syntax.statistic ? nullptr : largestIn(operand);
      if (found != nullptr && (largest == nullptr || rankOf(found) > rankOf(largest)))
        largest = found;
    }
    return largest;
  }

  // The axis of channels that each have a brightness of their own, unlike the colours of a picture.
  [[nodiscard]] std::optional<size_t> stainAxisOf(Array array) const {
    const Axes axes(array->header(), hints_);
    for (const size_t axis : axes.channels) {
      if (axes.roles[axis] != AxisRole::Colour && array->header().axes[axis].size > 1) return axis;
    }
    return std::nullopt;
  }

  // Returns an array like this one, in which each channel holds its own Otsu's threshold.
  Array thresholdsAlong(Array array, size_t axis) {
    graph_.retain(array);
    const Box whole = Box::whole(array->header());
    std::vector<double> thresholds;
    for (int64_t channel = 0; channel < whole[axis].size(); ++channel) {
      Box box = whole;
      box[axis] = {channel, channel + 1};
      thresholds.push_back(Statistics(graph_, crop(graph_, array, box)).find(Statistic::Otsu, 0));
    }
    std::vector<int64_t> sizes(whole.axes.size(), 1);
    sizes[axis] = whole[axis].size();
    const std::span bytes = std::as_bytes(std::span(thresholds));
    const Array each = graph_.addSamples(makeHeader(SampleType::Double, sizes),
                                         {bytes.begin(), bytes.end()}, "the thresholds");
    Header header = array->header();
    header.type = SampleType::Double;
    header.keyValues.clear();
    return withHeader(graph_, pad(graph_, each, whole, {Boundary::Bleed}), std::move(header));
  }

  Expression expressionOf(const Syntax& syntax, Operands& operands) {
    if (syntax.statistic) {
      const Syntax& of = syntax.operands[0];
      const SampleType type = isTruth(of) ? SampleType::UChar : SampleType::Double;
      const Array array =
          of.opcode == OP_LOAD ? inputs_[of.input] : addPointwise(graph_, compile(of, type));
      if (const std::optional<size_t> axis = stainAxisOf(array);
          axis && syntax.statistic == Statistic::Otsu) {
        if (!thresholds_.contains(array)) thresholds_[array] = thresholdsAlong(array, *axis);
        return operandFor(graph_, thresholds_[array], operands.model, hints_, operands.channelAxis);
      }
      return statistics_.try_emplace(array, graph_, array)
          .first->second.find(*syntax.statistic, syntax.number);
    }
    if (syntax.opcode == OP_NUMBER) return syntax.number;
    if (syntax.opcode == OP_LOAD) {
      if (!operands.known.contains(syntax.input)) {
        operands.known.emplace(syntax.input,
                               operandFor(graph_, inputs_[syntax.input], operands.model, hints_,
                                          operands.channelAxis));
      }
      return operands.known.at(syntax.input);
    }
    std::vector<Expression> values;
    values.reserve(syntax.operands.size());
    for (const Syntax& operand : syntax.operands) values.push_back(expressionOf(operand, operands));
    return withNanAsFalse(syntax.opcode, std::move(values));
  }

  Graph& graph_;
  std::span<const Array> inputs_;
  const AxisHints& hints_;
  std::map<Array, Statistics> statistics_;
  std::map<Array, Array> thresholds_;
};

// Returns the result's type if no statistic can change it. A choice among labels might.
std::optional<SampleType> typeFromHeaders(std::span<const Array> inputs,
                                          const Calculation& params) {
  bool allFitFloat = true;
  for (const Array& input : inputs) {
    if (isMaskOrLabels(input->header())) return std::nullopt;
    allFitFloat &= floatingFor(input->header().type) == SampleType::Float;
  }
  if (params.type || isTruth(params.syntax)) return params.type.value_or(SampleType::UChar);
  return allFitFloat ? std::optional(SampleType::Float) : std::nullopt;
}

}  // namespace

Array calculate(Graph& graph, std::span<const Array> inputs, const Calculation& params) try {
  Pointwise result = Calculator(graph, inputs, params.hints).compile(params.syntax, params.type);
  result.output.oldMin = result.output.oldMax = kUnset;
  result.output.sampleUnits.clear();
  result.output.recordOperation("calc", params.text);
  return addPointwise(graph, std::move(result));
} catch (const SamplesNeeded&) {
  const std::optional<SampleType> type = typeFromHeaders(inputs, params);
  if (!type) throw;
  return graph.addHeaderOnly(Calculator(graph, inputs, params.hints).modelOf(params.syntax), *type);
}

}  // namespace gput::ops
