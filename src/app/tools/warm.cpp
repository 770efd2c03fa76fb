#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "app/commands.h"
#include "cmds/parsing/options.h"
#include "core/error.h"
#include "core/host_limits.h"
#include "gpu/binary_cache.h"
#include "ops/programs.h"

namespace gput::app {
namespace {

// Each takes about 300 MB.
constexpr int64_t kMostWorkers = 8;

// What the workers share. They are processes, since PoCL compiles one program at a time.
struct Ledger {
  struct Tally {
    std::array<char, 256> device;
    std::atomic<int> programs, taken, ready, compiled;
  };
  std::array<Tally, 2> tallies;
  std::atomic<bool> failed;
  std::array<char, 1024> cause;
};

template <size_t Size>
void copyText(std::string_view text, std::array<char, Size>& to) {
  text.copy(to.data(), Size - 1);
}

void prepareShare(gpu::Device& device, Ledger& ledger, Ledger::Tally& tally) {
  std::vector<gpu::Program> set = ops::programSet(device.traits());
  if (!device.info().fp64) std::erase_if(set, std::mem_fn(&gpu::Program::needsDouble));
  copyText(device.info().name, tally.device);
  tally.programs = static_cast<int>(set.size());
  for (int next = tally.taken++; next < tally.programs && !ledger.failed; next = tally.taken++) {
    if (device.prepare(set[next])) ++tally.compiled;
    const int ready = ++tally.ready;
    if (isatty(STDERR_FILENO) != 0) {
      printStatus(fmt::format("\r{} of {} kernels for {}", ready, set.size(), device.info().name));
    }
  }
}

[[noreturn]] void work(const std::string& request, Ledger& ledger) {
  try {
    gpu::Device device(request, false);
    prepareShare(device, ledger, ledger.tallies[0]);
    // Short jobs stay on the CPU.
    if (request.empty() && device.info().kind != "cpu" &&
        std::ranges::count(gpu::listDevices(), "cpu", &gpu::DeviceInfo::kind) > 0) {
      gpu::Device cpu("cpu", false);
      prepareShare(cpu, ledger, ledger.tallies[1]);
    }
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
            "Compile the kernels ahead of time",
            {"Otherwise each kernel is compiled when it is first needed, which takes a second or "
             "more. This compiles them all, on several cores, for the default device and for the "
             "CPU. Run it again after an update of gput or of a driver."},
            {{"--system", "",
              "Fill the cache that every user reads first. That is GPUT_SYSTEM_CACHE_DIR, else "
              "/var/cache/gput, which takes root.",
              cmds::raise(isForAll_)}},
            {{"Never wait for the compiler:", "gput warm"}}};
  }

  std::string runTool(const std::string& request) override {
    if (isForAll_) gpu::useOnlySystemCache();
    if (gpu::cacheFolder().empty()) {
      throw Error("no folder for compiled kernels is writable; set GPUT_CACHE_DIR");
    }
    void* const shared =
        mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    Ledger& ledger = *new (shared) Ledger{};
    std::vector<pid_t> workers;
    while (std::ssize(workers) < std::min(usableCpus(), kMostWorkers)) {
      const pid_t worker = fork();
      if (worker == 0) work(request, ledger);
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

    std::string text;
    for (const Ledger::Tally& tally : ledger.tallies) {
      if (tally.programs == 0) continue;
      text += fmt::format("{}: {} kernels are ready; {} had to be compiled\n", tally.device.data(),
                          tally.programs.load(), tally.compiled.load());
    }
    return text;
  }

 private:
  bool isForAll_ = false;
};

}  // namespace

std::unique_ptr<cmds::Command> makeWarm() { return std::make_unique<Warm>(); }

}  // namespace gput::app
