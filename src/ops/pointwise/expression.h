#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "engine/graph.h"
#include "kernels/levels.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/cast_watch.h"

namespace gput::ops {

// A value for each sample, in double precision.
struct Expression {
  Expression(double number) : numbers{number}, isWhole(std::trunc(number) == number) {}
  explicit Expression(Array samples, Opcode load = OP_LOAD)
      : opcode(load), array(samples), isWhole(!isFloating(samples->header().type)) {}
  Expression(Opcode operation, std::vector<Expression> of);
  Expression(Expression value, const Cast& to) : Expression(OP_CAST, {std::move(value)}) {
    cast = to;
    cast.rounds &= !isWhole;
    isWhole |= !isFloating(to.type);
  }
  Expression(Expression value, const Levels& levels) : Expression(OP_LEVEL, {std::move(value)}) {
    numbers = {levels.low, levels.high, levels.count, levels.reciprocal};
  }

  // Calls `visit` for each part, operands first.
  template <class Visitor>
  void forEachPart(const Visitor& visit) const {
    for (const Expression& operand : operands) operand.forEachPart(visit);
    visit(*this);
  }

  // Whether it is 0 or 1, as the result of a test.
  [[nodiscard]] bool isTruth() const;

  // Those that it reads, each once.
  [[nodiscard]] std::vector<Array> arrays() const;

  Opcode opcode = OP_NUMBER;
  std::vector<Expression> operands;
  std::array<double, 4> numbers{};
  Array array = nullptr;
  Cast cast;

  // Set when it can have no fraction.
  bool isWhole = false;
};

// An operation whose conditions take NaN for false, as a mask does.
Expression withNanAsFalse(Opcode operation, std::vector<Expression> operands);

// Float, or double where that is needed to hold the samples that it takes one by one.
SampleType floatingTypeFor(const Expression& expression);

// Makes it an error that a double lacks digits of a 64-bit sample, where that could matter.
void guardDigits(Expression& expression);

// From [low, high] to [newLow, newHigh], in unu's order of operations.
Expression mapLinearly(const Expression& value, const Expression& low, const Expression& high,
                       const Expression& newLow, const Expression& newHigh);

// An expression as the kernel runs it.
struct Code {
  explicit Code(const Expression& expression);

  // Whether it is within the kernel's limits.
  [[nodiscard]] bool fits() const;

  std::vector<Instruction> steps;
  std::vector<Array> arrays;
  CastWatch watch;

 private:
  void emit(const Expression& expression, int32_t slot);
};

}  // namespace gput::ops
