#include "ops/pointwise/expression.h"

namespace gput::ops {
namespace {

// How many slots of the stack it takes, when the operands that take most go first.
int32_t depthOf(const Expression& expression) {
  std::vector<int32_t> depths;
  for (const Expression& operand : expression.operands) {
    if (operand.opcode != OP_NUMBER) depths.push_back(depthOf(operand));
  }
  std::ranges::sort(depths, std::greater());
  int32_t deepest = 1;
  for (int32_t i = 0; i < std::ssize(depths); ++i) deepest = std::max(deepest, depths[i] + i);
  return deepest;
}

}  // namespace

Expression::Expression(Opcode operation, std::vector<Expression> of)
    : opcode(operation), operands(std::move(of)) {
  if (opcode == OP_POWER && operands[1].opcode == OP_NUMBER && operands[1].numbers[0] == 2) {
    opcode = OP_SQUARE;
    operands.pop_back();
  }
}

std::vector<Array> Expression::arrays() const {
  std::vector<Array> found;
  forEachPart([&](const Expression& part) {
    if (part.array != nullptr && std::ranges::count(found, part.array) == 0) {
      found.push_back(part.array);
    }
  });
  return found;
}

Expression mapLinearly(const Expression& value, const Expression& low, const Expression& high,
                       const Expression& newLow, const Expression& newHigh) {
  const auto difference = [](const Expression& a, const Expression& b) {
    const bool areNumbers = a.opcode == OP_NUMBER && b.opcode == OP_NUMBER;
    return areNumbers ? Expression(a.numbers[0] - b.numbers[0]) : Expression(OP_SUBTRACT, {a, b});
  };
  // Multiplying and dividing by 1 change nothing, and take time.
  const auto scaled = [](Opcode operation, const Expression& a, const Expression& b) {
    return b.opcode == OP_NUMBER && b.numbers[0] == 1 ? a : Expression(operation, {a, b});
  };
  const Expression product =
      scaled(OP_MULTIPLY, difference(value, low), difference(newHigh, newLow));
  return {OP_ADD, {scaled(OP_DIVIDE, product, difference(high, low)), newLow}};
}

Code::Code(const Expression& expression) : arrays(expression.arrays()) { emit(expression, 0); }

bool Code::fits() const {
  return arrays.size() <= MOST_ARRAYS && std::ranges::all_of(steps, [](const Step& step) {
           return step.to < MOST_SLOTS && step.watch < MOST_WATCHES;
         });
}

void Code::emit(const Expression& expression, int32_t slot) {
  Step step{.opcode = expression.opcode, .to = slot, .from = {IS_ABSENT, IS_ABSENT, IS_ABSENT}};
  std::ranges::copy(expression.numbers, step.numbers);
  const std::vector<Expression>& operands = expression.operands;
  std::vector<std::pair<int32_t, size_t>> order;
  for (size_t k = 0; k < operands.size(); ++k) order.emplace_back(-depthOf(operands[k]), k);
  std::ranges::sort(order);
  const bool worksInPlace = expression.opcode == OP_CAST || expression.opcode == OP_LEVEL;
  for (const auto& [depth, k] : order) {
    if (operands[k].opcode == OP_NUMBER && !worksInPlace) {
      step.from[k] = IS_NUMBER;
      step.numbers[k] = operands[k].numbers[0];
    } else {
      step.from[k] = slot;
      emit(operands[k], slot++);
    }
  }
  if (expression.array != nullptr) {
    step.array = static_cast<int32_t>(std::ranges::find(arrays, expression.array) - arrays.begin());
    step.type = static_cast<int32_t>(expression.array->header().type);
  } else if (expression.opcode == OP_CAST) {
    step.type = static_cast<int32_t>(expression.cast.type);
    step.overflow = static_cast<int16_t>(expression.cast.overflow);
    step.watch = static_cast<int16_t>(watch.add(expression.cast));
  }
  steps.push_back(step);
}

}  // namespace gput::ops
