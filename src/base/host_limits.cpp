#include "base/host_limits.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "base/environment.h"
#include "base/range.h"
#include "base/text.h"

namespace gput {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

std::vector<std::string> linesOfFile(const fs::path& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

// "max", -1 and a missing file all mean no limit.
int64_t limitIn(const fs::path& path, size_t word = 0) {
  const std::vector<std::string> lines = linesOfFile(path);
  const std::vector<std::string> words = split(lines.empty() ? "" : lines[0], ' ');
  const int64_t limit = word < words.size() ? toInteger(words[word]).value_or(0) : 0;
  return limit > 0 ? limit : kUnlimited;
}

void tighten(CgroupLimits& limits, const fs::path& group, const std::string& controller) {
  const auto takeQuota = [&](int64_t quota, int64_t period) {
    if (quota != kUnlimited) limits.cpus = std::min(limits.cpus, (quota - 1) / period + 1);
  };
  const auto takeMemory = [&](const char* file) {
    limits.memoryBytes = std::min(limits.memoryBytes, limitIn(group / file));
  };
  if (controller.empty()) {
    takeQuota(limitIn(group / "cpu.max"), limitIn(group / "cpu.max", 1));
    takeMemory("memory.max");
    takeMemory("memory.high");
  } else if (controller == "cpu") {
    takeQuota(limitIn(group / "cpu.cfs_quota_us"), limitIn(group / "cpu.cfs_period_us"));
  } else {
    takeMemory("memory.limit_in_bytes");
  }
}

// Maps each controller to this process's cgroup. In cgroup v2 the only controller is "".
std::map<std::string, fs::path> ownGroups(const fs::path& root) {
  std::map<std::string, fs::path> groups;
  for (const std::string& line : linesOfFile(root / "proc/self/cgroup")) {
    const size_t start = line.find(':') + 1;
    const size_t end = line.find(':', start);
    for (const std::string& controller : split(line.substr(start, end - start), ',')) {
      if (controller.empty() || controller == "cpu" || controller == "memory") {
        groups[controller] = line.substr(end + 1);
      }
    }
  }
  return groups;
}

const CgroupLimits& cgroupLimits() {
  static const CgroupLimits limits =
      readCgroupLimits(environment("GPUT_SYSTEM_ROOT").value_or("/"));
  return limits;
}

int64_t cpusInAffinityMask() {
  // One set holds 1024 CPUs, and the call fails if the machine has more.
  std::array<cpu_set_t, 8> mask{};
  return sched_getaffinity(0, sizeof mask, mask.data()) == 0 ? CPU_COUNT_S(sizeof mask, mask.data())
                                                             : sysconf(_SC_NPROCESSORS_ONLN);
}

int64_t ulimitOf(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return static_cast<int64_t>(std::min<rlim_t>(limit.rlim_cur, kUnlimited));
}

}  // namespace

CgroupLimits readCgroupLimits(const fs::path& root) {
  CgroupLimits limits;
  const std::map<std::string, fs::path> groups = ownGroups(root);
  for (const std::string& line : linesOfFile(root / "proc/self/mountinfo")) {
    // The fourth and fifth fields are the group at the top and the mount point. The last three are
    // the type, the source and the options.
    const std::vector<std::string> fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields.end()[-3];
    if (type != "cgroup" && type != "cgroup2") continue;
    for (const std::string& controller : split(type == "cgroup" ? fields.back() : "", ',')) {
      if (!groups.contains(controller)) continue;
      fs::path group = root / fs::path(fields[4]).relative_path();
      tighten(limits, group, controller);
      for (const fs::path& part : groups.at(controller).lexically_relative(fields[3])) {
        if (part == "." || part == "..") break;
        tighten(limits, group /= part, controller);
      }
    }
  }
  return limits;
}

int64_t usableCpus() {
  static const int64_t cpus = std::min(cpusInAffinityMask(), cgroupLimits().cpus);
  return cpus;
}

int64_t usableMemory() {
  static const int64_t bytes =
      std::min({sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cgroupLimits().memoryBytes,
                ulimitOf(RLIMIT_AS), ulimitOf(RLIMIT_DATA)});
  return bytes;
}

std::string limitsAdvice() {
  struct Suspect {
    int resource;
    char flag;
    int64_t unit;
    int64_t enough;
  };
  std::vector<std::string> low;
  for (const auto& [resource, flag, unit, enough] : {Suspect{RLIMIT_AS, 'v', 1024, kUnlimited},
                                                     {RLIMIT_DATA, 'd', 1024, kUnlimited},
                                                     {RLIMIT_FSIZE, 'f', 1024, 16 * kMiB},
                                                     {RLIMIT_NOFILE, 'n', 1, 64},
                                                     {RLIMIT_NPROC, 'u', 1, 256}}) {
    const int64_t limit = ulimitOf(resource);
    if (limit < enough) low.push_back(fmt::format("`ulimit -{} {}`", flag, limit / unit));
  }
  return low.empty() ? "" : fmt::format("; {} may be too low", join(low, " or "));
}

}  // namespace gput
