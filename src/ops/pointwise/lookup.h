#pragma once

#include "ops/reduce/value_range.h"

namespace gput::ops {

// A lookup table, whose entries evenly span a range of values. Each entry is one number, or one for
// each position of `channels`.
struct LookupTable {
  std::vector<double> numbers;
  std::optional<Axis> channels;
  ValueRange span;

  // If true, it interpolates between the two nearest entries; if false, it takes one entry.
  bool blends = false;

  // If true, the result is cast as in C, instead of being rounded and checked.
  bool castTruncates = false;
};

// Reads a table from a 1-D array, or a 2-D one with channels first. Throws Error for any other.
LookupTable readTable(Graph& graph, Array array, bool blends);

// Maps each value through the table. If `range` is set, it is first rescaled onto the table's span.
// `output` is the result's header, without the table's channel axis.
Array lookUp(Graph& graph, Array input, LookupTable table, std::optional<ValueRange> range,
             Header output);

}  // namespace gput::ops
