#pragma once

#include <optional>
#include <vector>

#include "array/axes/axes.h"
#include "engine/graph.h"
#include "ops/pointwise/operators.h"

namespace gput::ops {

struct Formula {
  const Operator* applies = nullptr;

  // For each operand, its value, or nothing when it is the next of the input arrays.
  std::vector<std::optional<double>> constants;

  // That of the result. unu casts the arrays to it first.
  std::optional<SampleType> type;

  // The operand that gives the result its header.
  std::optional<size_t> model;

  AxisHints hints{2};

  // Set for unu's rules: the first array is the model, the others repeat to fill its shape, and the
  // result is cast as in C.
  bool asUnu = false;
};

// Throws Error when the shapes do not go together.
Array evaluate(Graph& graph, std::span<const Array> arrays, const Formula& formula);

// The operands are those of unu affine, and no operator applies.
Array affine(Graph& graph, std::span<const Array> arrays, Formula formula, bool clamps);

}  // namespace gput::ops
