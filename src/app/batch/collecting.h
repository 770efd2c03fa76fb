#pragma once

#include "app/batch/job_list.h"

namespace gput::app {

// Returns the groups of jobs that share an output, in order of appearance.
std::vector<std::vector<Job>> groupByOutput(const std::vector<Job>& jobs);

// Returns a caption for each job: its input's stem, with enough folders to make them all differ.
Words inputNames(const std::vector<Job>& jobs);

}  // namespace gput::app
