#pragma once

#include <optional>

#include "array/axes/axes.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/reduce/statistics.h"

namespace gput::ops {

// The syntax tree of a `calc` expression, before any array is known.
struct Syntax {
  Opcode opcode = OP_NUMBER;
  std::vector<Syntax> operands;
  double number = 0;  // the value of an OP_NUMBER, or the percent of a percentile
  size_t input = 0;   // for OP_LOAD, the index of the array

  // If set, this node is one number: that statistic over all the values of its only operand.
  std::optional<Statistic> statistic;
};

struct Calculation {
  std::string text;
  Syntax syntax;
  std::optional<SampleType> type;
  AxisHints hints;
};

// Evaluates an expression at each voxel. By default the result is floating, uchar for a comparison,
// or the labels' type for a choice among labels. An integer type rounds and clamps.
Array calculate(Graph& graph, std::span<const Array> inputs, const Calculation& params);

}  // namespace gput::ops
