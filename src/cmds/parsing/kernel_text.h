#pragma once

#include <string>
#include <utility>

#include "cmds/command.h"
#include "ops/convolve/non_finite.h"

namespace gput::cmds {

// The kernels that are offered by name. Teem knows many more.
const Words& curveNames();

// Any kernel of Teem's, and also nearest, linear, gauss with no cut, and a scale with a unit. An
// unknown name is answered with the nearest of `offered`. Throws UsageError.
ops::Curve parseCurve(const std::string& text, const Words& offered = curveNames());

// "gauss:2,3" as "gauss" and its parameters.
std::pair<std::string, Words> splitKernel(const std::string& text);

// -ne.
Option nonFiniteOption(std::optional<ops::NonFinite>& nonFinite);

}  // namespace gput::cmds
