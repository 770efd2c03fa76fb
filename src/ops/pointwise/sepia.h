#pragma once

#include "core/axis_roles.h"
#include "engine/graph.h"

namespace gput::ops {

// `amount` is from 0, for no change, to 1.
Array sepia(Graph& graph, Array picture, double amount, const AxisRoles& roles);

}  // namespace gput::ops
