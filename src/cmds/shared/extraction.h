#pragma once

#include <memory>
#include <vector>

#include "pipeline/stage.h"

namespace gput::cmds {

// Copies the samples that lie in `box`, which has a range for every axis.
std::unique_ptr<Stage> makeExtraction(const Header& input, Header output,
                                      const std::vector<Range>& box);

// Makes an axis the slowest. It needs the whole array at once.
std::unique_ptr<Stage> makeAxisLast(const Header& input, size_t axis);

}  // namespace gput::cmds
