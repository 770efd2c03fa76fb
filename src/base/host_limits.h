#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>

namespace gput {

// The CPUs, and bytes of memory, that this process may use. Under Slurm, in a container or with a
// `ulimit`, that is less than the machine has.
int64_t usableCpus();
int64_t usableMemory();

// Returns text such as "; `ulimit -v 9000` may be too low" to end an error, or "" if none is low.
std::string limitsAdvice();

struct CgroupLimits {
  int64_t cpus = std::numeric_limits<int64_t>::max();
  int64_t memoryBytes = std::numeric_limits<int64_t>::max();
};

// Returns the tightest limits of this process's cgroups (v1 or v2) and their parents. `root` is the
// folder that holds proc and sys: "/", except in tests.
CgroupLimits readCgroupLimits(const std::filesystem::path& root);

}  // namespace gput
