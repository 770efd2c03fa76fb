#pragma once

#include <optional>
#include <string_view>

#include "core/value_kind.h"
#include "engine/graph.h"

namespace gput::ops {

// Most label maps do not say that they are. These judge an array by its header, and else by samples
// at fixed places, so that a file and a pipe get one verdict under any limit on memory. A Mask has
// at most two values, which need not be 0 and 1.

// Unset until the passes that it needs have run.
std::optional<ValueKind> recogniseValues(Graph& graph, Array input);

// From under a million samples. Unset also when only all of them could tell, as for a large mask.
std::optional<ValueKind> glanceAtValues(Graph& graph, Array input);

// Marks a label map that its header does not declare, with a note that says what to type to
// `overrule` that, as "-k linear". Any other array is returned as it is.
Array recogniseLabels(Graph& graph, Array input, std::string_view overrule);

}  // namespace gput::ops
