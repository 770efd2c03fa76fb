#pragma once

#include "app/batch/request.h"

namespace gput::app {

// Runs every job on one device. A lone job's failure is thrown. In a batch, a failure is printed
// and the rest go on; the result is then false.
bool runBatch(const Request& request);

}  // namespace gput::app
