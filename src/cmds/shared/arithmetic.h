#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cmds/shared/axis_roles.h"
#include "cmds/shared/operators.h"

namespace gput::cmds {

struct Arithmetic {
  const Operator* operation = nullptr;

  // For each operand, its value, or nothing when it is the next of the input arrays.
  std::vector<std::optional<double>> constants;

  // What the arrays are cast to first.
  std::optional<SampleType> type;

  // The operand that gives the result its header.
  std::optional<size_t> model;

  AxisRoles roles{2};
};

// Throws Error when the shapes do not go together.
std::unique_ptr<Stage> makeArithmetic(std::span<const Header> inputs, const Arithmetic& request);

}  // namespace gput::cmds
