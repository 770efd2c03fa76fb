#pragma once

#include <string>

#include "array/box.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {

// "7", "M" for the last position, or "M-2". Throws UsageError.
class Position {
 public:
  // With `allowsRelative`, "m+2" counts from another position.
  Position(const std::string& text, bool allowsRelative);

  // It may lie outside the axis.
  [[nodiscard]] int64_t along(const Header& header, size_t axis, int64_t relativeTo = 0) const;

  // Throws Error when it is not on the axis.
  [[nodiscard]] int64_t on(const Header& header, size_t axis, int64_t relativeTo = 0) const;

 private:
  std::string text_;
  char base_ = '0';
  int64_t offset_ = 0;
};

// The box between -min and -max, both included.
class Corners {
 public:
  std::vector<Option> options(std::string lowHelp, std::string highHelp);

  [[nodiscard]] bool isGiven() const { return !low_.empty() && !high_.empty(); }
  [[nodiscard]] bool isEmpty() const { return low_.empty() && high_.empty(); }

  // With `mustBeInside`, throws Error for a position that is not.
  [[nodiscard]] Box of(const Header& header, bool mustBeInside) const;

 private:
  std::vector<Position> low_;
  std::vector<Position> high_;
};

}  // namespace gput::cmds
