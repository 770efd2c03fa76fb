#pragma once

#include <span>
#include <string_view>

#include "kernels/pointwise/evaluate.h"

namespace gput::ops {

struct Operator {
  std::string_view name;
  Opcode opcode;
};

// Returns the operators of 1op, 2op or 3op that gput has a kernel for.
std::span<const Operator> operatorsOfArity(size_t arity);

}  // namespace gput::ops
