#include "ops/pointwise/label_flow.h"

#include <algorithm>

#include "array/axes/axes.h"
#include "array/keys/keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/segment/recognition.h"

namespace gput::ops {
namespace {

// On the host, for an expression in one array. NaN for an operation that labels have no use for.
double valueAt(const Expression& part, double label) {
  std::array<double, 3> operands{};
  for (size_t i = 0; i < part.operands.size(); ++i) {
    operands[i] = valueAt(part.operands[i], label);
    if (std::isnan(operands[i])) return kUnset;
  }
  const auto [a, b, c] = operands;
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  // clang-format off
  switch (part.opcode) {
    case OP_NUMBER: return part.numbers[0];
    case OP_LOAD: return label;
    case OP_CAST: return a;
    case OP_ABS: return std::abs(a);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_MINIMUM: return std::min(a, b);
    case OP_MAXIMUM: return std::max(a, b);
    case OP_BELOW: return truth(a < b);
    case OP_AT_MOST: return truth(a <= b);
    case OP_ABOVE: return truth(a > b);
    case OP_AT_LEAST: return truth(a >= b);
    case OP_EQUAL: return truth(a == b);
    case OP_UNEQUAL: return truth(a != b);
    case OP_BOTH: return truth(a != 0 && b != 0);
    case OP_EITHER: return truth(a != 0 || b != 0);
    case OP_IN_OPEN: return truth(a < b && b < c);
    case OP_IN_CLOSED: return truth(a <= b && b <= c);
    case OP_CLAMP: return b < a ? a : std::min(b, c);
    case OP_CHOOSE: return a != 0 ? b : c;
    default: return kUnset;
  }
  // clang-format on
}

bool isZeroOrOne(double number) { return number == 0 || number == 1; }

// Slicer saves a mask as a segmentation with one segment.
bool holdsMask(Array array) {
  const BySegment<SegmentStyle> segments = segmentStyles(array->header());
  return segments.empty() ? valueKindOf(array->header()) == ValueKind::Mask
                          : segments.size() == 1 && segments.begin()->first.second == 1;
}

bool holdsLabels(Array array) { return isLabelMap(array->header()); }

// Most masks do not say that they are one.
bool mayHoldMask(Array array) { return !holdsLabels(array) && sizeOf(array->header().type) == 1; }

const Expression& uncast(const Expression& value) {
  return value.opcode == OP_CAST ? value.operands[0] : value;
}

// Whether a factor is sure to be 0 or 1.
bool isGate(const Expression& factor) {
  if (factor.opcode == OP_NUMBER) return isZeroOrOne(factor.numbers[0]);
  return factor.opcode == OP_LOAD ? holdsMask(factor.array) : factor.isTruth();
}

}  // namespace

LabelFlow::LabelFlow(Graph& graph, const Expression& value, Array model, bool asUnu)
    : graph_(graph),
      value_(value),
      model_(model),
      asUnu_(asUnu),
      chooses_(value.opcode != OP_NUMBER && gather(value)) {}

bool LabelFlow::gather(const Expression& part) {
  const auto gatherAll = [&](std::span<const Expression> parts) {
    return std::ranges::all_of(parts, [&](const Expression& each) { return gather(each); });
  };
  const std::span operands(part.operands);
  switch (part.opcode) {
    case OP_NUMBER: numbers_.push_back(part.numbers[0]); return part.isWhole;
    case OP_LOAD: chosen_.push_back(part.array); return true;
    case OP_MULTIPLY: return gatherProduct(operands[0], operands[1]);
    case OP_CHOOSE:
    case OP_CHOOSE_IF_EXISTS: return gatherAll(operands.subspan(1));
    case OP_CAST:
    case OP_ABS:
    case OP_CEIL:
    case OP_FLOOR:
    case OP_ROUND_HALVES_UP:
    case OP_ROUND_HALVES_DOWN:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUM_3:
    case OP_MAXIMUM_3:
    case OP_CLAMP:
    case OP_UNLESS_0:
    case OP_IF_EXISTS: return gatherAll(operands);
    default: numbers_.push_back(1); return part.isTruth();
  }
}

bool LabelFlow::gatherProduct(const Expression& a, const Expression& b) {
  const bool isSecondModel = b.arrays() == std::vector{model_};
  const Expression& own = uncast(isSecondModel ? b : a);
  const Expression& factor = uncast(isSecondModel ? a : b);
  if (isGate(factor)) return gather(own);
  const bool masksLabels =
      holdsLabels(model_) && own.arrays() == std::vector{model_} && factor.opcode == OP_LOAD;
  // Only its samples can tell a mask from a scan of 8 bits.
  if (masksLabels && mayHoldMask(factor.array)) {
    return (asUnu_ || recogniseValues(graph_, factor.array) == ValueKind::Mask) && gather(own);
  }
  if (isGate(own)) return gather(factor);
  return masksLabels && holdsLabels(factor.array) && gather(own);
}

bool LabelFlow::isMask() const {
  return chooses_ && std::ranges::all_of(numbers_, isZeroOrOne) &&
         std::ranges::all_of(chosen_, holdsMask);
}

bool LabelFlow::isLabels() const {
  const bool isModelChosen = holdsLabels(model_) && std::ranges::count(chosen_, model_) > 0;
  const auto fits = [&](Array array) {
    return isMaskOrLabels(array->header()) || (isModelChosen && mayHoldMask(array));
  };
  return chooses_ && std::ranges::any_of(chosen_, holdsLabels) &&
         std::ranges::all_of(chosen_, fits);
}

// Whether each label of the model becomes another or none, and the background stays.
bool LabelFlow::renumbers() const {
  if (value_.arrays() != std::vector{model_} || !holdsLabels(model_) || valueAt(value_, 0) != 0)
    return false;
  return chooses_ || (value_.opcode == OP_CHOOSE && value_.isWhole);
}

std::optional<SampleType> LabelFlow::type() const {
  if (!isLabels()) return std::nullopt;
  std::vector<double> ends = numbers_;
  for (const Array& array : chosen_) {
    ends.push_back(holdsMask(array) ? 1 : highestValue(array->header().type));
  }
  const auto [least, greatest] = std::ranges::minmax(ends);
  for (const Array& array : chosen_) {
    const SampleType own = array->header().type;
    if (holdsLabels(array) && least >= lowestValue(own) && greatest <= highestValue(own))
      return own;
  }
  return std::nullopt;
}

void LabelFlow::describe(Pointwise& result) const {
  const Header& model = model_->header();
  Derivation& derivation = result.derivation = Derivation::of(model, Derivation::Values::Other);
  if (!asUnu_ && isMask() && !isLabels()) derivation.makes = ValueKind::Mask;
  if (renumbers()) {
    derivation.mapping = [value = value_](double label) { return valueAt(value, label); };
    const bool changesNone = std::ranges::all_of(segmentStyles(model), [&](const auto& segment) {
      const auto label = static_cast<double>(segment.first.second);
      return derivation.mapping(label) == label;
    });
    derivation.values = changesNone ? Derivation::Values::Kept : Derivation::Values::Mapped;
    return;
  }
  const bool isModelChosen = std::ranges::count(chosen_, model_) > 0;
  if (!isLabels() || (asUnu_ && !isModelChosen)) return;
  derivation.values = Derivation::Values::Kept;
  if (!isModelChosen) forgetLabels(result.output);
  bool spreads = std::ranges::any_of(numbers_, [](double number) { return number != 0; });
  for (const Array& other : chosen_) {
    spreads |= other != model_;
    if (other == model_ || asUnu_) continue;
    if (const auto conflict = mergeSegments(result.output, other->header()))
      throw Error("{}", *conflict);
  }
  for (const size_t axis : Axes(model).space) derivation.axes[axis].reach = spreads ? INFINITY : 0;
}

}  // namespace gput::ops
