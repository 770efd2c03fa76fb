#pragma once

#include <memory>
#include <vector>

#include "cmds/shared/boundary.h"

namespace gput::cmds {

enum class Rank { Median, Min, Max };

// `widths` has an odd number for every axis; at most three are more than 1.
std::unique_ptr<Stage> makeRankFilter(const Header& input, Header output, Rank rank,
                                      const std::vector<int64_t>& widths, const Edges& edges);

}  // namespace gput::cmds
