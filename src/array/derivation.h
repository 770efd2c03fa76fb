#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "array/values/value_kind.h"

namespace gput {

// What an operation did to one input axis. Output index j lies at input index first + j * step.
struct AxisChange {
  std::optional<size_t> becomes;  // its number in the output, or nullopt if it is dropped
  double first = 0;
  double step = 1;

  // How far from that index an input sample can affect the output, in samples. May be infinite.
  double reach = 0;

  // True if an output combines several positions on this axis; false if it takes the nearest one.
  bool combines = false;

  // For a shuffle, in place of `first` and `step`: the input index of each output index.
  std::vector<int64_t> order;
};

// What an operation did to an array's axes and values. reviseKeys uses it to update key/values,
// such as segment extents and diffusion gradients, and drops those that it cannot keep true.
struct Derivation {
  enum class Values {
    Other,    // none of the following
    Kept,     // each output value is an input value, or background
    Blended,  // each is a weighted mean of input values
    Mapped,   // each is `mapping` of an input value
  };

  // Returns a Derivation in which no axis changes.
  static Derivation of(const Header& input, Values values);

  // Records that an input axis is sliced at `position`, or reduced over if that is nullopt.
  void dropAxis(size_t axis, std::optional<int64_t> position);

  // Records that the output has a new axis with this number.
  void insertAxis(size_t axis);

  std::vector<AxisChange> axes;  // for each axis of the input; may be empty if none changed
  Values values = Values::Other;
  std::function<double(double)> mapping;

  // Mask or Labels if the operation always makes that kind of array. Otherwise nullopt.
  std::optional<ValueKind> makes;
};

}  // namespace gput
