#pragma once

#include <optional>
#include <vector>

#include "core/header.h"

namespace gput {

// Tells axes of space from those of channels and series, which are never mixed.
struct AxisRoles {
  static constexpr int64_t kNone = -1;

  // Where the header does not say, no axis is taken for channels unless this many others remain.
  size_t leastSpatialAxes = 2;

  // What the user says: an axis, or kNone.
  std::optional<int64_t> channelAxis;

  // Those that the header, or the user, says are not spatial.
  [[nodiscard]] bool isChannel(const Header& header, size_t axis) const;

  // The first three of the others. Any more make a series.
  [[nodiscard]] std::vector<size_t> spatialAxes(const Header& header) const;
};

}  // namespace gput
