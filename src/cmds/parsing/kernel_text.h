#pragma once

#include <string>
#include <utility>

#include "cmds/command.h"
#include "ops/convolve/non_finite.h"

namespace gput::cmds {

// Returns the names of the interpolation kernels that completion offers. Teem knows many more.
const Words& curveNames();

// Parses any of Teem's kernels, and also nearest, linear, gauss with no cut-off, and a scale with a
// unit. Throws UsageError, which suggests the closest of `offered` for an unknown name.
ops::Curve parseCurve(const std::string& text, const Words& offered = curveNames());

// Splits "gauss:2,3" into "gauss" and its parameters.
std::pair<std::string, Words> splitKernel(const std::string& text);

// -ne, the rule for NaN and infinity in a convolution.
Option nonFiniteOption(std::optional<ops::NonFinite>& nonFinite);

}  // namespace gput::cmds
