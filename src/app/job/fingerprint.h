#pragma once

#include "app/batch/job_list.h"

// Text that is the same for two tasks of a job array only if they compute the same result.
namespace gput::app {

// The command line, without the options that cannot change the result, and gput's version.
std::string commandFingerprint(const Request& request);

// A checksum of the name, size and date of each file that the job reads. Throws UsageError for a
// pipe, which has none.
std::string inputFingerprint(const Request& request, const Job& job);

}  // namespace gput::app
