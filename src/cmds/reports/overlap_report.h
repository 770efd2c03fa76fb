#pragma once

#include "array/keys/keys.h"
#include "cmds/reports/json.h"
#include "ops/reduce/regions.h"

// The Dice coefficients of `diff --labels`.
namespace gput::cmds {

// Returns one label's entry in JSON, or its cells in CSV.
Json overlapFacts(const ops::Overlap& overlap, const SegmentNames& names);

// Returns a line of text for each label, each after a newline.
std::string overlapLines(const std::vector<ops::Overlap>& overlaps, const SegmentNames& names);

}  // namespace gput::cmds
