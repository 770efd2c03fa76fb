#pragma once

#include <optional>

#include "array/axes/axes.h"
#include "kernels/pointwise/evaluate.h"
#include "ops/reduce/statistics.h"

namespace gput::ops {

// An expression as it was typed, before any array is known.
struct Syntax {
  Opcode opcode = OP_NUMBER;
  std::vector<Syntax> operands;
  double number = 0;  // also the percent of a percentile
  size_t input = 0;   // of OP_LOAD

  // Makes it a number, which comes from all the samples of its one operand.
  std::optional<Statistic> statistic;
};

struct Calculation {
  std::string text;
  Syntax syntax;
  std::optional<SampleType> type;
  AxisHints hints;
};

// The result is floating, uchar for a truth, or has the type of the labels that it chooses. An
// integer type rounds and clamps.
Array calculate(Graph& graph, std::span<const Array> inputs, const Calculation& request);

}  // namespace gput::ops
