#include "base/host_limits.h"

#include "io/support.h"

namespace gput {
namespace {

class Cgroups : public io::InEmptyFolder {
 protected:
  static CgroupLimits limitsWith(const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories(std::filesystem::path(name).parent_path());
      io::save(name, text + '\n');
    }
    return readCgroupLimits(".");
  }
};

TEST_F(Cgroups, TightestAncestorCountsAndAPartOfACpuIsOne) {
  const CgroupLimits limits =
      limitsWith({{"proc/self/cgroup", "0::/a/b:c"},
                  {"proc/self/mountinfo", "30 23 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw"},
                  {"cg/a/cpu.max", "250000 100000"},
                  {"cg/a/b:c/cpu.max", "max 100000"},
                  {"cg/a/memory.max", "9000"},
                  {"cg/a/b:c/memory.max", "max"},
                  {"cg/a/b:c/memory.high", "8000"},
                  {"cg/other/memory.max", "1"}});
  EXPECT_EQ(limits.cpus, 3);
  EXPECT_EQ(limits.memoryBytes, 8000);
}

TEST_F(Cgroups, ContainerSeesItsOwnGroupAtTheTop) {
  const CgroupLimits limits =
      limitsWith({{"proc/self/cgroup", "4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n0::/"},
                  {"proc/self/mountinfo",
                   "1 0 0:1 /docker/x /cg/memory ro - cgroup cgroup rw,memory\n"
                   "2 0 0:2 /docker/x /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct"},
                  {"cg/memory/memory.limit_in_bytes", "4096"},
                  {"cg/cpu/cpu.cfs_quota_us", "-1"},
                  {"cg/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.cpus, CgroupLimits().cpus);
  EXPECT_EQ(limits.memoryBytes, 4096);
}

TEST_F(Cgroups, MissingOrOddFilesSetNoLimit) {
  EXPECT_EQ(limitsWith({}).memoryBytes, CgroupLimits().memoryBytes);
  EXPECT_EQ(limitsWith({{"proc/self/cgroup", "odd\n0::/"},
                        {"proc/self/mountinfo", "odd\n1 0 0:1 / /cg rw - cgroup2 none rw"},
                        {"cg/cpu.max", "0 0"}})
                .cpus,
            CgroupLimits().cpus);
}

}  // namespace
}  // namespace gput
