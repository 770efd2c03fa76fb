#include "ops/pointwise/pointwise.h"

#include "base/error.h"
#include "ops/programs.h"
#include "ops/rearrange/alignment.h"

namespace gput::ops {
namespace {

// Fusing copies the earlier expression, so a long chain would take quadratic time without a limit.
constexpr size_t kMostFusedSteps = 256;

bool holdsMoreThanDouble(SampleType type) { return sizeOf(type) == 8 && !isFloating(type); }

bool isPlainCast(const Expression& expression) {
  return expression.cast.refusesNan && expression.operands[0].opcode == OP_LOAD;
}

class Evaluation : public Node {
 public:
  explicit Evaluation(Pointwise params)
      : expression_(std::move(params.expression)),
        code_(expression_),
        channelAxis_(params.channelAxis) {
    if (!code_.fits()) throw Error("the expression is too intricate; split it in two");
    output = std::move(params.output);
    derivation = std::move(params.derivation);
    expression_.forEachPart([&](const Expression& part) {
      if (part.opcode == OP_LOAD_CHANNEL) perChannel_.push_back(part.array);
    });
  }

  // Returns the expression for a later node to inline, or null if that would change the result.
  [[nodiscard]] const Expression* toFuse() const {
    const bool losesDigits = holdsMoreThanDouble(output.type) || needsAllDigits();
    const bool fuses = !losesDigits && !channelAxis_ && code_.steps.size() < kMostFusedSteps;
    return fuses ? &expression_ : nullptr;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    std::vector<Box> boxes;
    boxes.reserve(code_.arrays.size());
    for (const Array& array : code_.arrays) {
      boxes.push_back(std::ranges::count(perChannel_, array) > 0 ? Box::whole(array->header())
                                                                 : outputBox);
    }
    return boxes;
  }

  [[nodiscard]] double effort(const Box&) const override {
    return 1 + 4 * static_cast<double>(countOtherSteps());
  }

  void run(gpu::Device& device, const Work& work) override {
    const Tile& out = work.output;
    const gpu::Buffer& flags = code_.watch.buffer(device);
    if (needsAllDigits() || (isPlainCast(expression_) && !device.info().fp64)) {
      return device.launch(castProgram(), "cast", gpu::Samples{out.count()},
                           {work.inputs[0].buffer, code_.steps[0].type, out.buffer, output.type,
                            out.count(), int32_t{code_.steps[1].mode}, flags});
    }
    const std::vector<Instruction>& steps = code_.steps;
    if (!device.traits().cpuTraversal && isOneSimpleStep()) {
      return device.launch(oneStepProgram(),
                           steps[1].opcode == OP_LEVEL ? "quantize" : "evaluateOne",
                           gpu::Samples{out.count()},
                           {work.inputs[0].buffer, steps[0].type, steps[1], out.buffer, output.type,
                            out.count(), flags});
    }
    Channels channels{0, 1, 1};
    if (channelAxis_) {
      const Range range = out.box[*channelAxis_];
      channels = {static_cast<int32_t>(range.begin),
                  static_cast<int32_t>(out.box.stride(*channelAxis_)),
                  static_cast<int32_t>(range.size())};
    }
    if (!steps_) steps_ = device.table(code_.steps);
    std::vector<gpu::Argument> arguments{
        steps_, static_cast<int32_t>(code_.steps.size()), out.buffer, out.count(), channels, flags};
    for (size_t i = 0; i < MOST_ARRAYS; ++i) {
      arguments.emplace_back(i < work.inputs.size() ? work.inputs[i].buffer : nullptr);
    }
    device.launch(pointwiseProgram(std::ranges::max(steps, {}, &Instruction::opcode).opcode),
                  "evaluate", gpu::Samples{out.count()}, arguments);
  }

  void check(gpu::Device& device) override { code_.watch.check(device); }

 private:
  [[nodiscard]] bool needsAllDigits() const {
    return isPlainCast(expression_) &&
           holdsMoreThanDouble(static_cast<SampleType>(code_.steps[0].type));
  }

  // True if there is at most one cheap operation between the load and the final cast.
  [[nodiscard]] bool isOneSimpleStep() const {
    const std::vector<Instruction>& steps = code_.steps;
    const bool cannotOverflow =
        output.type == SampleType::Float ||
        (sizeOf(output.type) <= 2 && expression_.cast.mode() == NEVER_OVERFLOWS);
    return cannotOverflow && steps[0].opcode == OP_LOAD &&
           fitsFloat(code_.arrays[0]->header().type) &&
           (steps.size() == 2 ||
            (steps.size() == 3 && steps[1].opcode != OP_CAST && steps[1].opcode < OP_POWER));
  }

  [[nodiscard]] int64_t countOtherSteps() const {
    return std::ranges::count_if(code_.steps,
                                 [](const Instruction& step) { return step.opcode >= OP_POWER; });
  }

  Expression expression_;
  Code code_;
  std::optional<size_t> channelAxis_;
  std::vector<Array> perChannel_;
  gpu::Buffer steps_;
};

void substitute(Expression& expression, Array array, const Expression& value) {
  if (expression.array == array) {
    expression = value;
    return;
  }
  for (Expression& operand : expression.operands) substitute(operand, array, value);
}

Expression fuseOperands(Expression expression) {
  for (const Array& array : expression.arrays()) {
    const auto* const maker = dynamic_cast<const Evaluation*>(array->node.get());
    const Expression* const value = maker != nullptr ? maker->toFuse() : nullptr;
    if (value == nullptr || array->isUsed) continue;
    // Casts alone run on a device without doubles.
    if (isPlainCast(expression) && isPlainCast(*value)) continue;
    int64_t loads = 0;
    bool isPerChannel = false;
    expression.forEachPart([&](const Expression& part) {
      loads += part.array == array ? 1 : 0;
      isPerChannel |= part.array == array && part.opcode == OP_LOAD_CHANNEL;
    });
    if (loads > 1 || isPerChannel) continue;
    Expression fused = expression;
    substitute(fused, array, *value);
    if (!Code(fused).fits()) continue;
    expression = std::move(fused);
    array->isInlined = true;
  }
  return expression;
}

}  // namespace

Pointwise::Pointwise(Array headerFrom, Expression value, const Cast& cast)
    : model(headerFrom), output(headerFrom->header()), expression(std::move(value), cast) {
  output.type = cast.type;
}

Array addPointwise(Graph& graph, Pointwise params) {
  params.expression = fuseOperands(std::move(params.expression));
  const std::vector<Array> inputs = params.expression.arrays();
  const Array model = params.model;
  return graph.add(std::make_shared<Evaluation>(std::move(params)), inputs, model);
}

Expression operandFor(Graph& graph, Array array, Array model, const AxisHints& hints,
                      std::optional<size_t>& channelAxis) {
  const Header& input = array->header();
  const int64_t count = input.sampleCount();
  const Axes axes(model->header(), hints);
  const bool isList = count < model->header().sampleCount() &&
                      std::ranges::count(input.axes, count, &Axis::size) > 0;
  for (size_t axis = 0; axis < axes.roles.size() && isList; ++axis) {
    const bool suitsOthers = channelAxis.value_or(axis) == axis;
    if (!axes.isSpace(axis) && model->header().axes[axis].size == count && suitsOthers) {
      channelAxis = axis;
      Pointwise doubles(array, Expression(array), {SampleType::Double});
      doubles.derivation.values = Derivation::Values::Kept;
      Expression values(addPointwise(graph, std::move(doubles)), OP_LOAD_CHANNEL);
      values.isWhole = !isFloating(input.type);
      return values;
    }
  }
  return Expression(repeatLike(graph, array, model, hints));
}

}  // namespace gput::ops
