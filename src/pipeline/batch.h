#pragma once

#include "gpu/drivers.h"
#include "pipeline/request.h"

namespace gput::pipeline {

// Runs every job on one device. A lone job's failure is thrown. In a batch, a failure is printed
// and the rest go on; the result is then false.
bool run(const Request& request, const gpu::Drivers& drivers);

}  // namespace gput::pipeline
