#pragma once

#include "array/axes/axes.h"
#include "ops/pointwise/expression.h"

namespace gput::ops {

// An array in which each sample comes from those at the same place in others.
struct Pointwise {
  // It begins as the model's header, with the cast's type.
  Pointwise(Array headerFrom, Expression value, const Cast& cast);

  Array model;
  Header output;
  Derivation derivation;
  Expression expression;

  // Of the operands that have one value for each channel.
  std::optional<size_t> channelAxis;
};

// An operand that is itself pointwise, and that nothing else needs, is made in the same pass.
Array addPointwise(Graph& graph, Pointwise request);

// An array as an operand: it lies on the model's grid, or has one value for each channel. Sets or
// keeps to `channelAxis`. Throws Error for any other.
Expression operandFor(Graph& graph, Array array, Array model, const AxisHints& hints,
                      std::optional<size_t>& channelAxis);

}  // namespace gput::ops
