#include "ops/convolve/rounding.h"

#include "array/values/value_kind.h"
#include "ops/pointwise/pointwise.h"

namespace gput::ops {

Array roundedTo(Graph& graph, Array input, SampleType type) {
  if (type == input->header().type) return input;
  const bool isWhole = !isFloating(input->header().type);
  const bool isLabels = isLabelMap(input->header());
  Expression value(input);
  if (!isWhole && !isFloating(type) && !isLabels) value = {OP_ROUND_HALVES_UP, {value}};
  const Cast clamped{.type = type, .overflow = Overflow::Clamps, .refusesNan = isWhole};
  Pointwise result(input, value, isLabels ? Cast::checked(type) : clamped);
  result.derivation.values = Derivation::Values::Kept;
  return addPointwise(graph, std::move(result));
}

}  // namespace gput::ops
