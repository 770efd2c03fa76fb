#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "app/commands.h"
#include "base/error.h"
#include "base/host_limits.h"
#include "cmds/parsing/options.h"
#include "gpu/devices.h"
#include "gpu/opencl/binary_cache.h"
#include "ops/programs.h"

namespace gput::app {
namespace {

// Each takes about 300 MB.
constexpr int64_t kMostWorkers = 8;

// What the workers share. They are processes, since PoCL compiles one program at a time.
struct Ledger {
  std::array<char, 256> device;
  std::atomic<int> programs, taken, ready, compiled;
  std::atomic<bool> failed;
  std::array<char, 1024> cause;
};

template <size_t Size>
void copyText(std::string_view text, std::array<char, Size>& to) {
  text.copy(to.data(), Size - 1);
}

void prepareShare(gpu::Device& device, Ledger& ledger) {
  std::vector<gpu::Program> set = ops::programSet(device.traits());
  std::erase_if(set, [&](const gpu::Program& one) { return !one.lackOn(device.info()).empty(); });
  copyText(device.info().name, ledger.device);
  ledger.programs = static_cast<int>(set.size());
  for (int next = ledger.taken++; next < ledger.programs && !ledger.failed; next = ledger.taken++) {
    if (device.prepare(set[next])) ++ledger.compiled;
    const int ready = ++ledger.ready;
    if (isatty(STDERR_FILENO) != 0) {
      printStatus(fmt::format("\r{} of {} kernels for {}", ready, set.size(), device.info().name));
    }
  }
}

[[noreturn]] void work(gpu::Devices& devices, Ledger& ledger) {
  try {
    prepareShare(*devices.open(false), ledger);
  } catch (const std::exception& error) {
    if (!ledger.failed.exchange(true)) copyText(error.what(), ledger.cause);
  }
  printStatus("");
  std::_Exit(0);
}

class Warm : public Tool {
 public:
  cmds::Usage usage() override {
    return {"warm",
            "Compile the kernels for a GPU ahead of time",
            {"An OpenCL driver compiles each kernel when it is first needed, which takes a second "
             "or more. This compiles them all, on several cores, for the default device. Run it "
             "again after an update of gput or of a driver. The built-in CPU device needs none of "
             "this."},
            {{"--system", "",
              "Fill the cache that every user reads first. That is GPUT_SYSTEM_CACHE_DIR, else "
              "/var/cache/gput, which takes root.",
              cmds::raise(isForAll_)}},
            {{"Never wait for a driver's compiler:", "gput warm"}}};
  }

  std::string runTool(const std::string& request) override {
    gpu::Devices devices(request);
    if (isForAll_) gpu::useOnlySystemCache();
    if (devices.needsDrivers() && gpu::cacheFolder().empty()) {
      throw Error("no folder for compiled kernels is writable; set GPUT_CACHE_DIR");
    }
    devices.prepareDrivers();
    void* const shared =
        mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    Ledger& ledger = *new (shared) Ledger{};
    std::vector<pid_t> workers;
    while (std::ssize(workers) < std::min(usableCpus(), kMostWorkers)) {
      const pid_t worker = fork();
      if (worker == 0) work(devices, ledger);
      if (worker < 0) break;
      workers.push_back(worker);
    }
    bool allEnded = !workers.empty();
    for (const pid_t worker : workers) {
      int status = 0;
      waitpid(worker, &status, 0);
      allEnded &= status == 0;
    }
    if (ledger.failed) throw Error("{}", ledger.cause.data());
    if (!allEnded) throw Error("a process that compiles kernels failed{}", limitsAdvice());

    return fmt::format("{}: {} kernels are ready; {} had to be compiled\n", ledger.device.data(),
                       ledger.programs.load(), ledger.compiled.load());
  }

 private:
  bool isForAll_ = false;
};

}  // namespace

std::unique_ptr<cmds::Command> makeWarm() { return std::make_unique<Warm>(); }

}  // namespace gput::app
