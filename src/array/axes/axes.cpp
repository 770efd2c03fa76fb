#include "array/axes/axes.h"

#include <algorithm>
#include <cmath>

#include "array/keys/keys.h"
#include "base/error.h"
#include "base/text.h"

namespace gput {
namespace {

// The number of channels that have a default colour.
constexpr int64_t kMostListedChannels = 7;

bool hasDirection(const Axis& axis) { return !axis.direction.empty(); }

bool hasKindOfSpace(const Axis& axis) { return axis.kind == "domain" || axis.kind == "space"; }

bool isDescribed(const Axis& axis) { return !axis.kind.empty() || hasDirection(axis); }

AxisRole declaredRole(const Axis& axis, bool othersHaveDirections) {
  const bool mayBeSpace = axis.kind.empty() || hasKindOfSpace(axis);
  if (mayBeSpace && (hasDirection(axis) || !othersHaveDirections)) return AxisRole::Space;
  if (axis.kind == "time" || axis.label == kTimeLabel) return AxisRole::Time;
  const Words colours{"RGB-color", "RGBA-color", "3-color", "4-color"};
  if (std::ranges::count(colours, axis.kind) > 0) return AxisRole::Colour;
  const bool isList =
      mayBeSpace || axis.kind == "list" || axis.kind == "stub" || axis.kind == "scalar";
  return isList && axis.label != kChannelLabel ? AxisRole::List : AxisRole::Channel;
}

// NumPy and pynrrd write a photograph this way, and so does `join -a 0 -incr` of a few stains.
bool looksLikeChannelsFirst(const std::vector<Axis>& axes, size_t leastSpatialAxes) {
  if (axes.size() < 3 || axes[0].size < 2 || axes[0].size > 4 || isDescribed(axes[0])) return false;
  const bool isSpaced = axes[0].worldStep() > 0;
  if (hasKindOfSpace(axes[1]) && hasKindOfSpace(axes[2])) {
    return !isSpaced || (axes.size() > 3 && hasKindOfSpace(axes[3]));
  }
  const bool isSpacedAsSeries = isSpaced && axes.size() > 3 && std::isnan(axes[3].spacing);
  return axes.size() > leastSpatialAxes && std::ranges::none_of(axes, isDescribed) &&
         !isSpacedAsSeries;
}

// True if its label says so, or the key/values of a diffusion scan or a 3D Slicer sequence do.
bool isDeclaredSeries(const Header& header, size_t axis) {
  if (std::ranges::count(kSeriesLabels, header.axes[axis].label) > 0) return true;
  const std::string sequenceKey = fmt::format("axis {} index ", axis);
  return valueOfKey(header, "modality") == "DWMRI" ||
         std::ranges::any_of(header.keyValues, [&](const auto& entry) {
           return entry.first.starts_with(sequenceKey) || entry.first.starts_with("MultiVolume.");
         });
}

}  // namespace

Axes::Axes(const Header& header, const AxisHints& hints) {
  const std::vector<Axis>& axes = header.axes;
  const bool hasDirections = std::ranges::any_of(axes, hasDirection);
  for (const Axis& axis : axes) roles.push_back(declaredRole(axis, hasDirections));
  declaresOthers = std::ranges::count(roles, AxisRole::Space) < std::ssize(roles);
  if (hints.channelAxis) {
    const Axis* const named =
        *hints.channelAxis == AxisHints::kNone ? nullptr : &header.axisAt(*hints.channelAxis);
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      if (&axes[axis] != named) {
        roles[axis] = AxisRole::Space;
      } else if (roles[axis] != AxisRole::Colour) {
        roles[axis] = AxisRole::Channel;
      }
    }
  } else if (!hasDirections && looksLikeChannelsFirst(axes, hints.leastSpatialAxes)) {
    guessesChannels = true;
    roles[0] = AxisRole::Channel;
  }
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (isSpace(axis) && space.size() == 3) roles[axis] = AxisRole::List;
    (isSpace(axis) ? space : others).push_back(axis);
  }
  for (const size_t axis : others) {
    const bool isShortList = roles[axis] == AxisRole::List && axes[axis].size > 1 &&
                             axes[axis].size <= kMostListedChannels && !space.empty() &&
                             axis < space.back();
    if (isShortList && hints.listsMayBeChannels && !isDeclaredSeries(header, axis)) {
      roles[axis] = AxisRole::Channel;
    }
    (isSeries(axis) ? series : channels).push_back(axis);
  }
  std::ranges::stable_sort(series, {}, [&](size_t axis) { return roles[axis]; });
}

size_t Axes::frameAxis() const {
  size_t found = roles.size() - 1;
  if (!isSpace(found) || space.size() != 2) return found;
  for (const size_t axis : others) {
    if (roles[axis] != AxisRole::Colour) found = axis;
  }
  return found;
}

bool isGreyWithAlpha(const Header& header) {
  return header.axes.size() == 3 && header.axes[0].size == 2 &&
         header.axes[0].kind == kGreyAlphaKind &&
         (header.type == SampleType::UChar || header.type == SampleType::UShort);
}

bool isBarePhotograph(const Header& header) {
  return header.type == SampleType::UChar && header.axes.size() == 3 && header.axes[0].size == 3 &&
         Axes(header).guessesChannels;
}

size_t AxisName::in(const Header& header, bool mayBeNew) const {
  if (!isLetter) return number;
  const Axes axes(header);
  if (const char letter = kLetters[number]; letter == 'c' || letter == 't') {
    const std::vector<size_t>& such = letter == 'c' ? axes.channels : axes.series;
    if (!such.empty()) return such[0];
    throw Error("there is no axis {}: this {} array has no {}", letter, header.shapeText(),
                letter == 'c' ? "channels" : "series");
  }
  const std::vector<size_t>& space = axes.space;
  if (number < space.size()) return space[number];
  if (mayBeNew && number == space.size() && number > 0) return space.back() + 1;
  throw Error("there is no axis {}: this {} array has {} of space", kLetters[number],
              header.shapeText(), space.size());
}

}  // namespace gput
