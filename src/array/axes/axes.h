#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/header.h"

namespace gput {

// Axis labels that mark a "list" axis as channels or as time.
inline constexpr const char* kChannelLabel = "channel";
inline constexpr const char* kTimeLabel = "time";

// Axis labels that mark a "list" axis as a series, however short. These are OME's Modulo types.
inline constexpr std::array<std::string_view, 6> kSeriesLabels{"angle",    "phase",  "tile",
                                                               "lifetime", "lambda", "other"};

enum class AxisRole {
  Space,
  Colour,   // red, green, blue and perhaps alpha
  Channel,  // stains, layers, or the components of a vector or tensor
  Time,
  List,  // any other series: diffusion gradients, echoes, views
};

// What a command or its user knows about the axes, beyond what the header says.
struct AxisHints {
  static constexpr int64_t kNone = -1;

  // An undescribed axis is guessed to be channels only if at least this many other axes remain.
  size_t leastSpatialAxes = 2;

  // From --channel-axis: an axis, or kNone. It overrules the header.
  std::optional<int64_t> channelAxis;

  // If false, a short "list" axis before the spatial ones is a series, and not channels.
  bool listsMayBeChannels = true;
};

// Classifies each axis of an array as space, channels or a series, for every command and format.
struct Axes {
  explicit Axes(const Header& header, const AxisHints& hints = {});

  [[nodiscard]] bool isSpace(size_t axis) const { return roles[axis] == AxisRole::Space; }
  [[nodiscard]] bool isSeries(size_t axis) const { return roles[axis] >= AxisRole::Time; }

  // Returns the axis that counts the frames of a series: the last, unless that is an image's y.
  [[nodiscard]] size_t frameAxis() const;

  std::vector<AxisRole> roles;   // for each axis
  std::vector<size_t> space;     // the numbers of the spatial axes: up to three
  std::vector<size_t> others;    // the numbers of all other axes, in order
  std::vector<size_t> channels;  // the others that hold channels or colours
  std::vector<size_t> series;    // the others that do not: time first, then lists

  // True if axis 0 is taken for channels only because it is undescribed and has 2 to 4 samples.
  bool guessesChannels = false;

  // True if the header, by a kind or a missing direction, says that some axis is not spatial.
  bool declaresOthers = false;
};

// The NRRD kind of an axis that holds grey and alpha.
inline constexpr const char* kGreyAlphaKind = "2-vector";

// True for an 8-bit or 16-bit 2-D image whose first axis has that kind.
bool isGreyWithAlpha(const Header& header);

// True for 8-bit RGB whose header does not say so, as NumPy and pynrrd write it.
bool isBarePhotograph(const Header& header);

// An axis as the user names it: by its number, or by a letter.
struct AxisName {
  // The axes of space, the channels, and time or another series.
  static constexpr std::string_view kLetters = "xyzct";

  size_t number = 0;  // with `isLetter`, the place in kLetters
  bool isLetter = false;

  // Returns the axis's number in this array. Throws Error if there is no such axis; with
  // `mayBeNew`, the letter after the last spatial axis names the place for a new one.
  [[nodiscard]] size_t in(const Header& header, bool mayBeNew = false) const;
};

}  // namespace gput
