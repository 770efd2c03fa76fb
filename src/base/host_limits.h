#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>

namespace gput {

// What this process may use, which under Slurm or in a container is less than the machine has.
int64_t usableCpus();
int64_t usableMemory();

// For the end of a message whose cause may be a low `ulimit`. Empty when there is none.
std::string limitsAdvice();

struct CgroupLimits {
  int64_t cpus = std::numeric_limits<int64_t>::max();
  int64_t memoryBytes = std::numeric_limits<int64_t>::max();
};

// The tightest of this process's groups and their parents, in version 1 or 2. `root` holds proc
// and sys.
CgroupLimits readCgroupLimits(const std::filesystem::path& root);

}  // namespace gput
