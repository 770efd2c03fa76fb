#pragma once

#include "ops/reduce/value_range.h"

namespace gput::ops {

// Entries that span a range of values. Each has one number, or one for each position of `channels`.
struct LookupTable {
  std::vector<double> numbers;
  std::optional<Axis> channels;
  ValueRange span;

  // Set to blend the two nearest entries, as unu rmap does. Otherwise it is unu's lut.
  bool blends = false;

  // Set to cast the result as in C.
  bool asUnu = false;
};

// From an array of one axis, or two with the channels first. Throws Error when it makes no table.
LookupTable readTable(Graph& graph, Array array, bool blends);

// With `range`, that is stretched onto the table's span first. `output` lacks only any channels.
Array lookUp(Graph& graph, Array input, LookupTable table, std::optional<ValueRange> range,
             Header output);

}  // namespace gput::ops
