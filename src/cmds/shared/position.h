#pragma once

#include <string>

#include "core/header.h"

namespace gput::cmds {

// "7", "M" for the last position, or "M-2". Throws UsageError.
class Position {
 public:
  // With `allowsRelative`, "m+2" counts from another position.
  Position(const std::string& text, bool allowsRelative);

  // Throws Error when it is not on the axis.
  [[nodiscard]] int64_t on(const Header& header, size_t axis, int64_t relativeTo = 0) const;

 private:
  std::string text_;
  char base_ = '0';
  int64_t offset_ = 0;
};

}  // namespace gput::cmds
