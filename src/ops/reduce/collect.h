#pragma once

#include "engine/graph.h"

namespace gput::ops {

// Copies the samples of a small array to the host, as doubles in file order.
std::vector<double> collect(Graph& graph, Array array);

}  // namespace gput::ops
