#pragma once

#include <memory>
#include <vector>

#include "cmds/shared/taps.h"

namespace gput::cmds {

// A separable convolution, or resampling, with taps for every axis. `work` is float or double.
std::unique_ptr<Stage> makeConvolution(const Header& input, Header output, std::vector<Taps> axes,
                                       const Edges& edges, SampleType work);

}  // namespace gput::cmds
