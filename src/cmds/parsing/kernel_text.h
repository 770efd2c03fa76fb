#pragma once

#include <string>
#include <utility>

#include "core/text.h"
#include "ops/convolve/curve.h"

namespace gput::cmds {

// In the order of Curve::Shape, and then another name for cheap.
const Words& curveNames();

// `parameters` is what follows the colon. Throws UsageError.
ops::Curve parseCurve(const std::string& name, const Words& parameters);

// "gauss:2,3" as "gauss" and its parameters.
std::pair<std::string, Words> splitKernel(const std::string& text);

}  // namespace gput::cmds
