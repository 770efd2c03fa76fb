#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/header.h"

namespace gput {

// A list axis with one of these labels is known for what it is by a format that tells them apart.
inline constexpr const char* kChannelLabel = "channel";
inline constexpr const char* kTimeLabel = "time";

// A list with one of these labels is a series however short it is. They are the types of OME's
// Modulo axes.
inline constexpr std::array<std::string_view, 6> kSeriesLabels{"angle",    "phase",  "tile",
                                                               "lifetime", "lambda", "other"};

enum class AxisRole {
  Space,
  Colour,   // red, green, blue and perhaps alpha
  Channel,  // stains, layers, or the components of a vector or tensor
  Time,
  List,  // any other series: diffusion gradients, echoes, views
};

// What a command or its user knows of the axes, beyond the header.
struct AxisHints {
  static constexpr int64_t kNone = -1;

  // Where the header does not say, no axis is taken for channels unless this many others remain.
  size_t leastSpatialAxes = 2;

  // From --channel-axis: an axis, or kNone. It overrules the header.
  std::optional<int64_t> channelAxis;

  // Unset for a format that stores a list as a series, however short it is.
  bool listsMayBeChannels = true;
};

// What each axis of an array means. Every command and format asks this one classifier.
struct Axes {
  explicit Axes(const Header& header, const AxisHints& hints = {});

  [[nodiscard]] bool isSpace(size_t axis) const { return roles[axis] == AxisRole::Space; }
  [[nodiscard]] bool isSeries(size_t axis) const { return roles[axis] >= AxisRole::Time; }

  // The axis that counts the pictures of a series: the last, unless that is a picture's height.
  [[nodiscard]] size_t frameAxis() const;

  std::vector<AxisRole> roles;
  std::vector<size_t> space;     // up to three
  std::vector<size_t> others;    // all the rest, in order
  std::vector<size_t> channels;  // those of them that hold channels or colours
  std::vector<size_t> series;    // and the others: time first, then lists

  // Set when the header says nothing of the first axis, and its size suggests channels.
  bool guessesChannels = false;

  // Set when the header, by a kind or a missing direction, says that some axis is not space.
  bool declaresOthers = false;
};

// The kind of the axis of a picture's grey and alpha.
inline constexpr const char* kGreyAlphaKind = "2-vector";

// Whether it is a picture of 8 or 16 bits with such an axis first.
bool isGreyWithAlpha(const Header& header);

// An axis as the user names it: by its number, or as x, y or z among the axes of space.
struct AxisName {
  size_t number = 0;
  bool isSpatial = false;

  // Throws Error when the array has no such axis of space. One past the last is allowed with
  // `mayBeNew`.
  [[nodiscard]] size_t in(const Header& header, bool mayBeNew = false) const;
};

}  // namespace gput
