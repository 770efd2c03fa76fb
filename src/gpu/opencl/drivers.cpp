#include "gpu/opencl/drivers.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>

#include "base/error.h"
#include "base/host_limits.h"
#include "gpu/opencl/binary_cache.h"

namespace gput::gpu {
namespace {

// The CUDA toolkit's loader puts a file's name straight after the folder's.
std::string withSlash(const std::filesystem::path& folder) { return folder / ""; }

// The cache entry that says a driver loaded safely. A later crash deletes it.
std::string trialKey(const Registration& driver) { return "loads: " + driver.library; }

// Runs `gput devices` in a child process on another vendors folder. Returns true if it crashes.
bool listingCrashes(const std::string& vendors) {
  std::string folder = fmt::format("{}={}", kVendorsVariable, vendors);
  std::string libraries = fmt::format("{}=", kLibrariesVariable);
  // Of two settings of a variable, the first counts.
  std::vector<char*> variables{folder.data(), libraries.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  // A device that is named has no fallback, so the child starts no trial of its own.
  std::array<std::string, 3> words{"gput", "devices", "--device=0"};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, "/proc/self/exe", &streams, nullptr, arguments.data(),
                  variables.data()) == 0) {
    waitpid(child, &status, 0);
  }
  posix_spawn_file_actions_destroy(&streams);
  return WIFSIGNALED(status);
}

}  // namespace

// Beside other threads it is safe to change a variable, but not to add one. So all are set here.
Drivers::Drivers(std::vector<Registration> registered, bool hasFallback)
    : registered_(std::move(registered)), hasFallback_(hasFallback) {
  setenv("POCL_CACHE_DIR", "", 0);
  // Otherwise PoCL compiles a cached binary once more for each shape of launch.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  // PoCL would start a thread for each of the machine's CPUs. Version 4 renamed the variable.
  if (std::getenv("POCL_CPU_MAX_CU_COUNT") == nullptr) {
    setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(usableCpus()).c_str(), 0);
  }
  // NVIDIA's driver would open eight channels to the GPU, at 15 ms each. One queue needs one.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  if (hasChoice() || (!registered_.empty() && getenv(kVendorsVariable) != nullptr)) {
    setenv(kVendorsVariable, withSlash(vendorsFolder()).c_str(), 1);
  }
}

void Drivers::prepare(bool leavesOutPocl) {
  if (scratch_) return;
  // Given no folder that it can use, PoCL lists no device.
  const std::filesystem::path& scratch = scratch_.emplace().path();
  setenv("POCL_CACHE_DIR", scratch.empty() ? "/dev/null/none" : scratch.c_str(), 1);
  if (!hasChoice()) return;
  std::vector<Registration> wanted = registered_;
  std::erase_if(wanted, std::mem_fn(&Registration::isBlank));
  std::erase_if(wanted, [&](const Registration& driver) {
    if (leavesOutPocl && driver.isFrom("pocl")) return true;
    if (!crashes(driver)) return false;
    printWarning(fmt::format("passed over {}, named in {}, which crashes; update or remove it",
                             driver.library, driver.file.string()));
    return true;
  });
  if (wanted.size() < registered_.size() || hasListedLibrary()) {
    if (const std::string folder = folderWith(wanted); !folder.empty()) {
      setenv(kVendorsVariable, folder.c_str(), 1);
      if (getenv(kLibrariesVariable) != nullptr) setenv(kLibrariesVariable, "", 1);
    }
  }
}

// Debian's loader, which a wheel holds too, ignores kLibrariesVariable and needs .icd files.
bool Drivers::hasListedLibrary() const {
  return std::ranges::count(registered_, kLibrariesVariable, &Registration::file) > 0;
}

bool Drivers::hasChoice() const {
  return registered_.size() > (hasFallback_ ? 0 : 1) || hasListedLibrary() ||
         std::ranges::any_of(registered_, &Registration::isBlank);
}

std::string Drivers::folderWith(std::span<const Registration> drivers) const {
  std::string folder = scratch_->path() / "vendors-XXXXXX";
  if (scratch_->path().empty() || mkdtemp(folder.data()) == nullptr) return "";
  const auto copy = [&](const Registration& driver) { return driver.copyTo(folder); };
  return std::ranges::all_of(drivers, copy) ? withSlash(folder) : "";
}

bool Drivers::crashes(const Registration& driver) const {
  if (!loadBinary(trialKey(driver)).empty()) return false;
  const std::string folder = folderWith({&driver, 1});
  if (folder.empty()) return false;
  if (listingCrashes(folder)) return true;
  storeBinary(trialKey(driver), {1});
  return false;
}

}  // namespace gput::gpu
