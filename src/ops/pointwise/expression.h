#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "engine/graph.h"
#include "kernels/levels.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/cast_watch.h"

namespace gput::ops {

// A tree of operations on arrays and numbers, which gives one double for each voxel.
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

  // Calls `visit` for each node of the tree, operands first.
  template <class Visitor>
  void forEachPart(const Visitor& visit) const {
    for (const Expression& operand : operands) operand.forEachPart(visit);
    visit(*this);
  }

  // True if its value is always 0 or 1, as that of a comparison is.
  [[nodiscard]] bool isTruth() const;

  // Returns the arrays that it reads, each once.
  [[nodiscard]] std::vector<Array> arrays() const;

  Opcode opcode = OP_NUMBER;
  std::vector<Expression> operands;
  std::array<double, 4> numbers{};
  Array array = nullptr;
  Cast cast;

  // True if its value is always a whole number.
  bool isWhole = false;
};

// Returns the operation, changed so that its conditions treat NaN as false.
Expression withNanAsFalse(Opcode operation, std::vector<Expression> operands);

// Returns float, or double if a float cannot hold every value of the arrays that it reads.
SampleType floatingTypeFor(const Expression& expression);

// Makes the job fail if a 64-bit integer loses digits as a double, where that could matter.
void guardDigits(Expression& expression);

// Maps [low, high] linearly onto [newLow, newHigh], with unu's order of operations and rounding.
Expression mapLinearly(const Expression& value, const Expression& low, const Expression& high,
                       const Expression& newLow, const Expression& newHigh);

// An expression compiled for the stack machine in kernels/pointwise/evaluate.
struct Code {
  explicit Code(const Expression& expression);

  // True if it is within the kernel's limits on instructions, stack depth and arrays.
  [[nodiscard]] bool fits() const;

  std::vector<Instruction> steps;
  std::vector<Array> arrays;
  CastWatch watch;

 private:
  void emit(const Expression& expression, int32_t slot);
};

}  // namespace gput::ops
