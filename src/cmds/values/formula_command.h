#pragma once

#include "cmds/parsing/options.h"
#include "ops/pointwise/arithmetic.h"

namespace gput::cmds {

inline constexpr const char* kFormulaRules =
    "It computes in double precision. The result has the array's type, but integers become float "
    "if there may be fractions. Values are rounded to fit the type, and overflow is an error.";

// The base of the commands whose operands are arrays or numbers: 1op, 2op, 3op and affine.
class FormulaCommand : public ArrayCommand {
 protected:
  // Returns the required operand at a position, from 0, for which formula.constants must have room.
  Option operand(size_t position, std::string name, std::string help) {
    Option option = fileOption(FileKind::ArrayOrNumber, "", std::move(help), std::move(name));
    option.set = store(formula.constants[position], constantOf);
    return required(std::move(option));
  }

  ops::Formula formula;
};

}  // namespace gput::cmds
