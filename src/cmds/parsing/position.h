#pragma once

#include <string>

#include "array/box.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {

// An index on an axis, as typed: "7", "M" for the last, or "M-2". Parsing throws UsageError.
class Position {
 public:
  // With `allowsRelative`, "m+2" is also taken, and counts from `relativeTo` below.
  Position(const std::string& text, bool allowsRelative);

  // Returns the index, which may lie outside the axis.
  [[nodiscard]] int64_t along(const Header& header, size_t axis, int64_t relativeTo = 0) const;

  // Returns the index, and throws Error if it lies outside the axis.
  [[nodiscard]] int64_t on(const Header& header, size_t axis, int64_t relativeTo = 0) const;

 private:
  std::string text_;
  char base_ = '0';
  int64_t offset_ = 0;
};

// The options -min and -max, which give the first and last index of a box on each axis.
class Corners {
 public:
  Options options(std::string lowHelp, std::string highHelp);

  [[nodiscard]] bool isGiven() const { return !low_.empty() && !high_.empty(); }
  [[nodiscard]] bool isEmpty() const { return low_.empty() && high_.empty(); }

  // Returns the box. With `mustBeInside`, throws Error if it leaves the array.
  [[nodiscard]] Box of(const Header& header, bool mustBeInside) const;

 private:
  std::vector<Position> low_;
  std::vector<Position> high_;
};

}  // namespace gput::cmds
