#include "array/derivation.h"

#include <utility>

namespace gput {

Derivation Derivation::of(const Header& input, Values values) {
  Derivation derivation{.values = values};
  for (size_t axis = 0; axis < input.axes.size(); ++axis) derivation.axes.push_back({axis});
  return derivation;
}

void Derivation::dropAxis(size_t axis, std::optional<int64_t> position) {
  const AxisChange dropped = std::exchange(
      axes[axis], {.first = static_cast<double>(position.value_or(0)), .combines = !position});
  for (AxisChange& other : axes) {
    if (other.becomes > dropped.becomes) --*other.becomes;
  }
}

void Derivation::insertAxis(size_t axis) {
  for (AxisChange& other : axes) {
    if (other.becomes >= axis) ++*other.becomes;
  }
}

}  // namespace gput
