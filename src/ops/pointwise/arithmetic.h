#pragma once

#include <optional>
#include <vector>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "ops/pointwise/operators.h"
#include "ops/policies.h"

namespace gput::ops {

// One operator applied to arrays and numbers, as by 1op, 2op and 3op.
struct Formula {
  const Operator* applies = nullptr;

  // For each operand: its value if it is a number, or nothing if it is the next of the arrays.
  std::vector<std::optional<double>> constants;

  // The result's type. Unset to choose it from the operands.
  std::optional<SampleType> type;

  // The index of the operand that gives the result its header. Unset for the largest array.
  std::optional<size_t> model;

  AxisHints hints{2};
};

// Applies the formula. Throws Error unless the arrays share a grid, or have one value per channel.
Array evaluate(Graph& graph, std::span<const Array> arrays, const Formula& formula,
               const Policies& policies = {});

// Maps values linearly. The operands are LOW VALUE HIGH NEWLOW NEWHIGH, and `applies` is unused.
Array affine(Graph& graph, std::span<const Array> arrays, Formula formula, const Policies& policies,
             bool clamps);

}  // namespace gput::ops
