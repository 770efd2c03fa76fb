#pragma once

#include "array/axes/axes.h"
#include "ops/pointwise/expression.h"

namespace gput::ops {

// Describes an operation in which each output voxel depends only on the same voxel of the inputs.
struct Pointwise {
  // `output` starts as the header of `headerFrom`, with the cast's type, and may then be edited.
  Pointwise(Array headerFrom, Expression value, const Cast& cast);

  Array model;  // the input that the output's header is copied from
  Header output;
  Derivation derivation;
  Expression expression;

  // The axis along which any operand with one value for each channel is broadcast.
  std::optional<size_t> channelAxis;
};

// Adds the operation to the graph. A pointwise input that nothing else uses is fused into it.
Array addPointwise(Graph& graph, Pointwise params);

// Returns an array as an operand. It must be on the model's grid, or have one value for each
// channel, which sets or must match `channelAxis`. Throws Error for any other array.
Expression operandFor(Graph& graph, Array array, Array model, const AxisHints& hints,
                      std::optional<size_t>& channelAxis);

}  // namespace gput::ops
