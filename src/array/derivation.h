#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "array/values/value_kind.h"

namespace gput {

// What an operation did to one axis. Position j of the result lies at first + j * step.
struct AxisChange {
  std::optional<size_t> becomes;  // unset when the result lacks the axis
  double first = 0;
  double step = 1;

  // How far from there a sample can have an effect. It may be infinite.
  double reach = 0;

  // Unset when each result comes from the nearest position alone.
  bool combines = false;

  // For a shuffle, in place of `first` and `step`: the position that each result comes from.
  std::vector<int64_t> order;
};

// What an operation did to an array. reviseKeys keeps the result's key/values true by it, and
// drops those that depend on anything which it does not state.
struct Derivation {
  enum class Values {
    Other,
    Kept,     // each is one of the input's, or background
    Blended,  // weighted means of the input's
    Mapped,   // what `mapping` makes of each of the input's
  };

  // Every axis stays as it is, until the functions below say otherwise.
  static Derivation of(const Header& input, Values values);

  // `axis` is the input's, and `position` the one that is kept. With none, all are combined.
  void dropAxis(size_t axis, std::optional<int64_t> position);

  // `axis` is the result's.
  void insertAxis(size_t axis);

  size_t input = 0;              // the one that the header came from
  std::vector<AxisChange> axes;  // for each of its axes; may be empty if none changed
  Values values = Values::Other;
  std::function<double(double)> mapping;

  // Set when the result is a mask or a label map, whatever the input was.
  std::optional<ValueKind> makes;
};

}  // namespace gput
