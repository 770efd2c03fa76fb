#pragma once

#include "app/batch/request.h"

namespace gput::app {

// Runs every job of the command line on one device. If there is only one job, and no table to
// record it in, its failure is thrown. Otherwise each failure is printed, the other jobs go on, and
// the result is false.
bool runBatch(const Request& request);

}  // namespace gput::app
