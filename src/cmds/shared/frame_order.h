#pragma once

#include <memory>

#include "cmds/shared/extraction.h"
#include "core/axis_kinds.h"

namespace gput::cmds {

// Puts the pictures of a series one after another, so that {frame} can give each its file.
class FrameOrder : public Step {
 public:
  [[nodiscard]] std::unique_ptr<Stage> build(std::span<const Header> inputs) const override {
    return makeAxisLast(inputs[0], frameAxis(inputs[0]));
  }
};

}  // namespace gput::cmds
