#pragma once

#include <string>
#include <vector>

#include "core/header.h"

namespace gput {

// A list axis with one of these labels is known for what it is by a format that tells them apart.
inline constexpr const char* kChannelLabel = "channel";
inline constexpr const char* kTimeLabel = "time";

// An array's axes by the part that they play, for a format that has a fixed place for each.
struct AxisParts {
  // `leastSpatialAxes` is as in AxisRoles.
  AxisParts(const Header& header, size_t leastSpatialAxes);

  std::vector<size_t> space;     // up to three
  std::vector<size_t> channels;  // colours and the components of vectors
  std::vector<size_t> series;    // time, then lists and any more axes of space
};

// RGB or RGBA.
bool isColour(const Axis& axis);

bool isTime(const Axis& axis);

// As "um" or "mm". A space of the patient with no unit is in millimetres, as all programs take it.
std::string spatialUnit(const Header& header, size_t axis);

}  // namespace gput
