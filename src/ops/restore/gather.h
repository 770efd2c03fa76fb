#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "engine/graph.h"

namespace gput::ops {

// For each of a volume's three axes, a list of indices. It rises, or else steps by at most 1.
using Places = std::array<std::vector<int64_t>, 3>;

// Takes those columns, rows and planes of each of a list of volumes, as a floating `type`.
Array gather(Graph& graph, Array volumes, Places places, SampleType type);

// Hands the samples of each volume of doubles to `take`, in order. It takes one pass.
void forEachVolume(Graph& graph, Array volumes,
                   const std::function<void(std::span<const double>)>& take);

}  // namespace gput::ops
