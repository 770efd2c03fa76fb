#pragma once

#include "engine/graph.h"

namespace gput::ops {

enum class Collecting { InFileOrder, FiniteAndSorted };

// The samples of a small array, on the host. Until its pass has run there are none.
std::shared_ptr<const std::vector<double>> collect(Graph& graph, Array array, Collecting how);

}  // namespace gput::ops
