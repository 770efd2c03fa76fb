#pragma once

#include <span>
#include <string_view>

#include "kernels/pointwise/evaluate.h"

namespace gput::ops {

struct Operator {
  std::string_view name;
  Opcode opcode;

  // For one that can mask or merge label maps: the operands whose whole numbers it passes on.
  std::string_view passes{};

  // For a comparison: the same on the host.
  bool (*holds)(double a, double b) = nullptr;
};

// Those of unu 1op, 2op or 3op that gput has a kernel for.
std::span<const Operator> operatorsOfArity(size_t arity);

}  // namespace gput::ops
