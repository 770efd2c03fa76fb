#pragma once

#include "app/batch/job_list.h"

namespace gput::app {

// The jobs that have the same output, in the order of the first of each.
std::vector<std::vector<Job>> groupByOutput(const std::vector<Job>& jobs);

// Each input's stem. Where stems repeat, all get as many of their folders as tell them apart.
Words inputNames(const std::vector<Job>& jobs);

}  // namespace gput::app
