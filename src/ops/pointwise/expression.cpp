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

bool isAmong(Opcode opcode, std::initializer_list<Opcode> some) {
  return std::ranges::count(some, opcode) > 0;
}

bool givesWhole(Opcode opcode, std::span<const Expression> operands) {
  if (isAmong(opcode, {OP_CEIL, OP_FLOOR, OP_ROUND_HALVES_UP, OP_ROUND_HALVES_DOWN, OP_SIGN,
                       OP_ALWAYS_0, OP_ALWAYS_1, OP_MODULO, OP_COMPARE}))
    return true;
  if (isAmong(opcode, {OP_CHOOSE, OP_CHOOSE_IF_EXISTS})) operands = operands.subspan(1);
  if (!std::ranges::all_of(operands, &Expression::isWhole)) return false;
  if (isAmong(opcode, {OP_POWER, OP_SIGNED_POWER}))
    return operands[1].opcode == OP_NUMBER && operands[1].numbers[0] >= 0;
  return isAmong(opcode, {OP_CAST,
                          OP_NEGATE,
                          OP_ABS,
                          OP_SQUARE,
                          OP_ADD,
                          OP_SUBTRACT,
                          OP_MULTIPLY,
                          OP_MINIMUM,
                          OP_MAXIMUM,
                          OP_CLAMP,
                          OP_CHOOSE,
                          OP_REMAINDER,
                          OP_FLOORED_REMAINDER,
                          OP_UNLESS_0,
                          OP_IF_EXISTS,
                          OP_ADD_3,
                          OP_MULTIPLY_3,
                          OP_MINIMUM_3,
                          OP_MAXIMUM_3,
                          OP_CHOOSE_IF_EXISTS});
}

bool mayBeNan(const Expression& value) {
  return !value.isTruth() && !(value.array != nullptr && value.isWhole);
}

Expression truthOf(Expression value) {
  if (value.isTruth()) return value;
  if (!mayBeNan(value)) return {OP_UNEQUAL, {std::move(value), 0.0}};
  return {OP_ABOVE, {{OP_ABS, {std::move(value)}}, 0.0}};
}

}  // namespace

Expression::Expression(Opcode operation, std::vector<Expression> of)
    : opcode(operation), operands(std::move(of)) {
  if (opcode == OP_POWER && operands[1].opcode == OP_NUMBER && operands[1].numbers[0] == 2) {
    opcode = OP_SQUARE;
    operands.pop_back();
  }
  isWhole = isTruth() || givesWhole(opcode, operands);
}

bool Expression::isTruth() const {
  return (opcode >= OP_BELOW && opcode <= OP_EITHER) ||
         isAmong(opcode, {OP_EXISTS, OP_IS_SET, OP_IN_OPEN, OP_IN_CLOSED});
}

Expression withNanAsFalse(Opcode operation, std::vector<Expression> operands) {
  if (operation == OP_IS_SET) return truthOf(std::move(operands[0]));
  if (operation == OP_UNLESS_0 && mayBeNan(operands[0]))
    return {OP_CHOOSE, {truthOf(operands[0]), operands[0], operands[1]}};
  const size_t conditions =
      isAmong(operation, {OP_BOTH, OP_EITHER}) ? 2 : size_t{operation == OP_CHOOSE};
  for (Expression& condition : std::span(operands).first(conditions)) {
    if (mayBeNan(condition)) condition = truthOf(std::move(condition));
  }
  return {operation, std::move(operands)};
}

SampleType floatingTypeFor(const Expression& expression) {
  if (expression.opcode == OP_LOAD) return floatingFor(expression.array->header().type);
  SampleType type = SampleType::Float;
  if (expression.isTruth()) return type;
  for (const Expression& operand :
       std::span(expression.operands).subspan(expression.opcode == OP_CHOOSE ? 1 : 0)) {
    type = std::max(type, floatingTypeFor(operand));
  }
  return type;
}

void guardDigits(Expression& expression) {
  if (expression.opcode == OP_LOAD && expression.isWhole &&
      sizeOf(expression.array->header().type) == 8) {
    expression = {Expression(expression.array), {SampleType::Double, Overflow::HugeRefused}};
    return;
  }
  const auto isSmallNumber = [](const Expression& operand) {
    return operand.opcode == OP_NUMBER && std::abs(operand.numbers[0]) < 0x1p53;
  };
  const bool isSafeTest =
      expression.isTruth() && std::ranges::any_of(expression.operands, isSmallNumber);
  for (Expression& operand : expression.operands) {
    if (!isSafeTest || operand.opcode != OP_LOAD) guardDigits(operand);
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
  // A whole factor makes no fractions.
  const Expression from = difference(high, low);
  const Expression to = difference(newHigh, newLow);
  const bool isWholeFactor = from.opcode == OP_NUMBER && to.opcode == OP_NUMBER &&
                             std::fmod(to.numbers[0], from.numbers[0]) == 0;
  // Multiplying and dividing by 1 change nothing, and take time.
  const auto scaled = [](Opcode operation, const Expression& a, const Expression& b) {
    return b.opcode == OP_NUMBER && b.numbers[0] == 1 ? a : Expression(operation, {a, b});
  };
  const Expression product = scaled(OP_MULTIPLY, difference(value, low), to);
  Expression quotient = scaled(OP_DIVIDE, product, from);
  quotient.isWhole |= product.isWhole && isWholeFactor;
  return {OP_ADD, {std::move(quotient), newLow}};
}

Code::Code(const Expression& expression) : arrays(expression.arrays()) { emit(expression, 0); }

bool Code::fits() const {
  return arrays.size() <= MOST_ARRAYS && std::ranges::all_of(steps, [](const Instruction& step) {
           return step.to < MOST_SLOTS && step.watch < MOST_WATCHES;
         });
}

void Code::emit(const Expression& expression, int32_t slot) {
  Instruction step{
      .opcode = expression.opcode, .to = slot, .from = {IS_ABSENT, IS_ABSENT, IS_ABSENT}};
  std::ranges::copy(expression.numbers, step.numbers);
  const std::vector<Expression>& operands = expression.operands;
  std::vector<std::pair<int32_t, size_t>> order;
  order.reserve(operands.size());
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
    step.mode = static_cast<int16_t>(expression.cast.mode());
    step.watch = static_cast<int16_t>(watch.add(expression.cast));
  }
  steps.push_back(step);
}

}  // namespace gput::ops
