#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "base/error.h"
#include "base/host_limits.h"
#include "cmds/parsing/options.h"
#include "gpu/devices.h"
#include "gpu/opencl/binary_cache.h"
#include "ops/programs.h"

namespace gput::app {
namespace {

// Each worker takes about 300 MB of memory.
constexpr int64_t kMostWorkers = 8;

// Lives in shared memory. The workers are processes, since PoCL compiles one program at a time.
struct SharedProgress {
  std::array<char, 256> device;
  std::atomic<int> programs, taken, ready, compiled;
  std::atomic<bool> failed;
  std::array<char, 1024> cause;
};

template <size_t Size>
void copyText(std::string_view text, std::array<char, Size>& to) {
  text.copy(to.data(), Size - 1);
}

void prepareShare(gpu::Device& device, SharedProgress& progress) {
  std::vector<gpu::Program> set = ops::programSet(device.traits());
  std::erase_if(
      set, [&](const gpu::Program& one) { return !one.missingFeatureOn(device.info()).empty(); });
  copyText(device.info().name, progress.device);
  progress.programs = static_cast<int>(set.size());
  for (int next = progress.taken++; next < progress.programs && !progress.failed;
       next = progress.taken++) {
    if (device.prepare(set[next])) ++progress.compiled;
    const int ready = ++progress.ready;
    if (isatty(STDERR_FILENO) != 0) {
      printStatus(fmt::format("\r{} of {} kernels for {}", ready, set.size(), device.info().name));
    }
  }
}

[[noreturn]] void work(gpu::Devices& devices, SharedProgress& progress) {
  try {
    prepareShare(*devices.open(false), progress);
  } catch (const std::exception& error) {
    if (!progress.failed.exchange(true)) copyText(error.what(), progress.cause);
  }
  printStatus("");
  std::_Exit(0);
}

class Warm : public cmds::Tool {
  void describe(cmds::Usage& usage) override {
    usage.summary = "Compile the kernels for a GPU ahead of time";
    usage.keywords = "compile cache";
    usage.text = {
        "An OpenCL driver compiles each kernel when it is first needed, which takes a second or "
        "more. This compiles them all, on several cores, for the default device. Run it again "
        "after an update of gput or of a driver. The built-in CPU device needs none of this."};
    usage.add(
        "--system", "",
        "Fill the cache that all users share. It is $GPUT_SYSTEM_CACHE_DIR, else /var/cache/gput, "
        "which needs root.",
        cmds::setTrue(isForAll_));
    usage.example("Never wait for a driver's compiler:", "gput warm");
  }

  std::string run(const std::string& request) override {
    gpu::Devices devices(request);
    if (isForAll_) gpu::useOnlySystemCache();
    if (devices.needsDrivers() && gpu::cacheFolder().empty()) {
      throw Error("no folder for compiled kernels is writable; set GPUT_CACHE_DIR");
    }
    devices.prepareDrivers();
    void* const shared = mmap(nullptr, sizeof(SharedProgress), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    SharedProgress& progress = *new (shared) SharedProgress{};
    std::vector<pid_t> workers;
    while (std::ssize(workers) < std::min(usableCpus(), kMostWorkers)) {
      const pid_t worker = fork();
      if (worker == 0) work(devices, progress);
      if (worker < 0) break;
      workers.push_back(worker);
    }
    bool allEnded = !workers.empty();
    for (const pid_t worker : workers) {
      int status = 0;
      waitpid(worker, &status, 0);
      allEnded &= status == 0;
    }
    if (progress.failed) throw Error("{}", progress.cause.data());
    if (!allEnded) throw Error("a process that compiles kernels failed{}", limitsAdvice());

    return fmt::format("{}: {} kernels are ready; {} had to be compiled\n", progress.device.data(),
                       progress.programs.load(), progress.compiled.load());
  }

  bool isForAll_ = false;
};

const cmds::Verb kWarm("warm", cmds::Group::Machine, cmds::create<Warm>);

}  // namespace

}  // namespace gput::app
