#pragma once

#include <set>

#include "engine/graph.h"

namespace gput::ops {

// Labels, by layer and value.
using LabelSet = std::set<std::pair<int64_t, long double>>;

// In place of a layer, this means the label in all layers, and in all frames of a series.
inline constexpr int64_t kEveryLayer = -1;

// These set to 0 the labels outside the set, or those inside it. The type and the header stay, and
// 64-bit labels keep all their digits. A floating-point sample counts as the nearest whole number.
Array keepLabels(Graph& graph, Array labels, const LabelSet& kept);
Array removeLabels(Graph& graph, Array labels, const LabelSet& removed);

}  // namespace gput::ops
