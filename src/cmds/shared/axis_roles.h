#pragma once

#include <optional>
#include <vector>

#include "cmds/command.h"
#include "core/header.h"

namespace gput::cmds {

// Tells axes of space from those of channels and series, which are never mixed.
class AxisRoles {
 public:
  // Where the header does not say, no axis is taken for channels unless this many others remain.
  explicit AxisRoles(size_t leastSpatialAxes = 2) : leastSpatialAxes_(leastSpatialAxes) {}

  Option option();

  // Those that the header, or --channel-axis, says are not spatial.
  [[nodiscard]] bool isChannel(const Header& header, size_t axis) const;

  // The first three of the others. Any more make a series.
  [[nodiscard]] std::vector<size_t> spatialAxes(const Header& header) const;

 private:
  static constexpr int64_t kNone = -1;
  size_t leastSpatialAxes_;
  std::optional<int64_t> channelAxis_;
};

}  // namespace gput::cmds
