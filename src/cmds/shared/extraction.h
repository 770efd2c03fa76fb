#pragma once

#include <memory>
#include <vector>

#include "pipeline/stage.h"

namespace gput::cmds {

// Copies the samples that lie in `box`, which has a range for every axis.
std::unique_ptr<Stage> makeExtraction(const Header& input, Header output,
                                      const std::vector<Range>& box);

}  // namespace gput::cmds
