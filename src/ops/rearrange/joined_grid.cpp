#include "ops/rearrange/joined_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "array/geometry/orientation.h"
#include "array/values/value_kind.h"
#include "base/text.h"
#include "ops/rearrange/rearrange.h"

namespace gput::ops {
namespace {

// Other programs round their headers to floats.
constexpr double kNegligibleShare = 1e-4;
constexpr double kNegligibleShift = 0.01;

// Matches parallel axes, or for scans that are tilted against each other, the nearest ones.
std::optional<std::vector<AxisMatch>> matchNearestAxes(const Geometry& own, const Geometry& model) {
  std::optional<std::vector<AxisMatch>> matches = own.matchAxes(model);
  const auto isScan = [](const Geometry& grid) {
    return grid.namesSides() && grid.header.axes.size() == 3 && grid.toLps.isInvertible();
  };
  if (matches || !isScan(own) || !isScan(model)) return matches;
  return matchSides(nearestSides(own.toLps, 3), nearestSides(model.toLps, 3));
}

// Returns the step with the fewest digits that fits the two ends to within their rounding.
double stepBetween(double first, double last, double steps) {
  constexpr int kDigitsOfDouble = 17;
  const double step = (last - first) / steps;
  const double rounding = 0x1p-50 * std::max(std::abs(first), std::abs(last));
  for (int digits = 1; digits < kDigitsOfDouble; ++digits) {
    const double shorter = toNumber(fmt::format("{:.{}g}", step, digits)).value_or(step);
    if (std::abs(shorter - step) * steps <= rounding) return shorter;
  }
  return step;
}

Header withoutOrientation(const Header& grid) {
  const std::string unit = Geometry(grid).unit;
  Header plain{.axes = grid.axes};
  for (const size_t axis : Axes(grid).others) {
    if (grid.spaceDimension > 0 && grid.axes[axis].kind.empty()) plain.axes[axis].kind = "list";
  }
  for (Axis& axis : plain.axes) {
    if (axis.direction.empty()) continue;
    axis.spacing = axis.worldStep();
    axis.unit = unit;
    axis.direction.clear();
  }
  return plain;
}

bool givesScale(const Axis& axis) { return !std::isnan(axis.spacing) || !std::isnan(axis.min); }

}  // namespace

JoinedGrid::JoinedGrid(Graph& graph, std::span<const Array> inputs, const JoinParams& params,
                       size_t axisCount)
    : graph_(graph), params_(params), axisCount_(axisCount), inputs_(inputs.begin(), inputs.end()) {
  const auto worth = [&](Array input) {
    return std::pair(Geometry(input->header()).isOriented(), hasAxis(input));
  };
  model_ = std::ranges::max_element(inputs_, {}, worth) - inputs_.begin();
  if (hasAxis(inputs_[model_])) axisModel_ = model_;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const Array input = inputs_[i] = aligned(inputs_[i]);
    starts_.push_back(starts_.back() +
                      (hasAxis(input) ? input->header().axes[params.axis].size : 1));
    if (!axisModel_ && hasAxis(input)) axisModel_ = i;
  }
}

Header JoinedGrid::describe() const {
  const Header plain = outline();
  const bool isOriented = Geometry(model()).isOriented();
  const std::optional<Header> inWorld = isOriented ? placed(plain) : std::nullopt;
  const Axis& asked = params_.description;
  if (isOriented && !inWorld && !givesScale(asked)) {
    graph_.note(
        "the arrays neither share a grid nor abut, so the result has no orientation; `reslice "
        "--like` puts them on one grid");
  }
  Header grid = inWorld ? *inWorld : withoutOrientation(plain);
  for (size_t axis = 0; axis < axisCount_; ++axis) keepSharedScale(grid, axis);
  Axis& joined = grid.axes[params_.axis];
  if (!asked.label.empty()) joined.label = asked.label;
  if (givesScale(asked) && joined.direction.empty()) {
    joined.spacing = asked.spacing;
    joined.min = asked.min;
    joined.max = asked.max;
  }
  if (joined.kind.empty() && joined.direction.empty()) nameNewAxis(grid);
  return grid;
}

bool JoinedGrid::hasAxis(Array input) const { return input->header().axes.size() == axisCount_; }

std::optional<size_t> JoinedGrid::ownAxis(Array input, size_t axis) const {
  if (hasAxis(input) || axis < params_.axis) return axis;
  return axis == params_.axis ? std::nullopt : std::optional(axis - 1);
}

Array JoinedGrid::aligned(Array input) const {
  std::vector<size_t> modelSpace = Axes(model()).space;
  if (hasAxis(inputs_[model_]) && !hasAxis(input)) std::erase(modelSpace, params_.axis);
  const std::vector<size_t> space = Axes(input->header()).space;
  auto matches = matchNearestAxes(Geometry(input->header(), space), Geometry(model(), modelSpace));
  if (!matches) return input;
  bool isTurned = false;
  for (size_t i = 0; i < space.size(); ++i) {
    AxisMatch& match = (*matches)[i];
    match.isReversed &= input->header().axes[space[match.axis]].size > 1;
    isTurned |= match != AxisMatch{i};
  }
  if (!isTurned) return input;
  graph_.note(
      "the arrays run different ways, so they are turned to match; `gput unu join` takes them as "
      "they are stored");
  return reorder(graph_, input, space, *matches);
}

// Returns the model's grid, extended along the joined axis.
Header JoinedGrid::outline() const {
  Header grid{.axes = model().axes,
              .space = model().space,
              .spaceDimension = model().spaceDimension,
              .origin = model().origin,
              .spaceUnits = model().spaceUnits};
  if (const Geometry own(model()); own.isOriented()) {
    const std::vector<size_t> space = Axes(model()).space;
    for (size_t i = 0; i < space.size(); ++i) grid.axes[space[i]] = own.header.axes[i];
    grid.origin = own.header.origin;
    grid.spaceUnits = own.header.spaceUnits;
  }
  const size_t axis = params_.axis;
  if (!hasAxis(inputs_[model_])) {
    grid.axes.insert(grid.axes.begin() + static_cast<std::ptrdiff_t>(axis),
                     axisModel_ ? inputs_[*axisModel_]->header().axes[axis] : Axis());
  }
  grid.shiftOrigin(axis, -static_cast<double>(starts_[model_]));
  grid.axes[axis].resize(starts_.back());
  return grid;
}

// Whether the joined axis is one of space, or else may be the third.
bool JoinedGrid::isAlongSpace(const Header& grid) const {
  if (axisModel_) return Axes(inputs_[*axisModel_]->header()).isSpace(params_.axis);
  const std::string& label = grid.axes[params_.axis].label;
  return Axes(model()).space.size() < 3 && label != kTimeLabel && label != kChannelLabel;
}

bool JoinedGrid::holdsInputs(const Header& grid) const {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    Header part = grid;
    part.shiftOrigin(params_.axis, static_cast<double>(starts_[i]));
    part.axes[params_.axis].size = shareOf(i).size();
    if (!hasAxis(inputs_[i])) part.dropAxis(params_.axis);
    if (!Geometry(inputs_[i]->header(), Axes(part).space).coincidesWith(Geometry(part)))
      return false;
  }
  return true;
}

// Stacks single slices, with the step from each origin to the next as the new direction.
std::optional<Header> JoinedGrid::stackedByOrigins(Header grid) const {
  const Header& first = inputs_.front()->header();
  const Header& last = inputs_.back()->header();
  if (!first.hasOrigin() || !last.hasOrigin() || !grid.hasOrigin()) return std::nullopt;
  const Geometry world(model());
  const auto originOf = [&](const Header& slice) {
    const Geometry own(slice);
    return world.fromSpace.inverse().ofPoint(own.unitRatioTo(world) * own.toLps.shift);
  };
  const Vector3 from = originOf(first);
  const Vector3 to = originOf(last);
  Vector3 step{};
  for (size_t i = 0; i < 3; ++i)
    step[i] = stepBetween(from[i], to[i], static_cast<double>(inputs_.size() - 1));
  Axis& joined = grid.axes[params_.axis];
  joined = {.size = joined.size,
            .direction = std::vector<double>(grid.spaceDimension),
            .centering = world.header.axes[0].centering,
            .kind = world.header.axes[0].kind,
            .label = joined.label};
  setFirstThree(joined.direction, step);
  setFirstThree(grid.origin, from);
  const bool fits = Geometry(grid).toLps.isInvertible() && holdsInputs(grid);
  return fits ? std::optional(grid) : std::nullopt;
}

std::optional<Header> JoinedGrid::placed(Header grid) const {
  const Axis& asked = params_.description;
  if (!asked.label.empty()) grid.axes[params_.axis].label = asked.label;
  if (!isAlongSpace(grid)) return holdsInputs(grid) ? std::optional(grid) : std::nullopt;
  std::optional<Header> whole;
  if (axisModel_ == model_ && holdsInputs(grid)) whole = grid;
  if (!whole && starts_.back() == std::ssize(inputs_) && inputs_.size() > 1)
    whole = stackedByOrigins(grid);
  if (whole) {
    const double step = whole->axes[params_.axis].worldStep();
    const bool isOverruled =
        !std::isnan(asked.min) || std::abs(std::abs(asked.spacing) / step - 1) > kNegligibleShare;
    return isOverruled ? std::nullopt : whole;
  }
  // Pictures at one place in a volume are a series. With no such place, they may well be sections.
  const bool isSeries = !axisModel_ && !givesScale(asked) &&
                        (params_.axis == 0 || (grid.spaceDimension > 2 && grid.hasOrigin()));
  return isSeries && holdsInputs(grid) ? std::optional(grid) : std::nullopt;
}

// An axis with no direction keeps its step, and its extent, unless some input contradicts them.
void JoinedGrid::keepSharedScale(Header& grid, size_t axis) const {
  const bool isJoined = axis == params_.axis;
  Axis& kept = grid.axes[axis];
  if (!kept.direction.empty() || (isJoined && !axisModel_)) return;
  const size_t source = isJoined ? axisModel_.value_or(0) : model_;
  const Axis& stated = inputs_[source]->header().axes[ownAxis(inputs_[source], axis).value_or(0)];
  const double step = (stated.isReversed() ? -1 : 1) * stated.worldStep();
  // Slices that are not evenly spaced say only how thick they are.
  bool sharesStep =
      !(isJoined && !stated.direction.empty() && starts_.back() == std::ssize(inputs_));
  bool sharesStart = true;
  const auto offsetOf = [&](size_t input) {
    return isJoined ? static_cast<double>(starts_[input] - starts_[source]) * step : 0;
  };
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const std::optional<size_t> number = ownAxis(inputs_[i], axis);
    if (!number) continue;
    const Axis& own = inputs_[i]->header().axes[*number];
    const double scale = ratioOfUnits(unitOf(inputs_[i]->header(), *number), kept.unit);
    sharesStep &= !(std::abs(scale * own.worldStep() / std::abs(step) - 1) > kNegligibleShare);
    sharesStart &=
        !(std::abs(scale * own.min - stated.min - offsetOf(i)) > kNegligibleShift * std::abs(step));
  }
  if (!sharesStep) {
    kept.spacing = kept.min = kept.max = kUnset;
    kept.unit.clear();
  } else if (!sharesStart) {
    kept.spacing = step;
    kept.min = kept.max = kUnset;
  } else if (isJoined) {
    kept.min += offsetOf(0);
    kept.max += static_cast<double>(starts_.back() - shareOf(source).end) * step;
  }
}

// Sets the joined axis's kind: volumes make a series, and a few arrays joined on axis 0 channels.
void JoinedGrid::nameNewAxis(Header& grid) const {
  // A kind would end the guess, and an axis that had a fixed kind is guessed by its size.
  if (Axes(model()).guessesChannels ||
      (axisModel_ && (isAlongSpace(grid) || !Axes(grid).isSpace(params_.axis))))
    return;
  Header listed = grid;
  listed.keyValues = model().keyValues;
  Axis& joined = listed.axes[params_.axis];
  joined.kind = "list";
  const Axes axes(listed);
  const bool areChannels = params_.axis == 0 && !axes.isSeries(0) && axes.space.size() > 1 &&
                           !givesScale(params_.description);
  if (areChannels && joined.label.empty() && !isLabelMap(model())) joined.label = kChannelLabel;
  if (areChannels || grid.spaceDimension > 0 || !isAlongSpace(grid))
    grid.axes[params_.axis] = joined;
}

}  // namespace gput::ops
