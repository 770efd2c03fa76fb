#include "base/fatal_signals.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#include "base/host_limits.h"

namespace gput {
namespace {

constexpr std::array kInterrupts{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
constexpr std::array kCrashes{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};

// A signal handler cannot take a mutex.
std::atomic_flag busy;
thread_local bool holdsLock = false;

// Never destroyed, since a signal can arrive while the process exits.
std::set<std::string>& paths = *new std::set<std::string>;
std::vector<std::string>& suspects = *new std::vector<std::string>;

std::array<struct sigaction, NSIG> actionsAtStart{};
std::array<std::array<char, 256>, NSIG> crashMessages{};
std::atomic<bool (*)(void*)> busErrorRescue;

void acquire() {
  while (!holdsLock && busy.test_and_set(std::memory_order_acquire)) poll(nullptr, 0, 1);
  holdsLock = true;
}

sigset_t interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kInterrupts) sigaddset(&signals, number);
  return signals;
}

// As std::filesystem::remove_all, which allocates and so is unfit for a signal handler.
void removeTree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 2048> entries;
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* const entry = reinterpret_cast<const dirent64*>(&entries[at]);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") removeTree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

// Never releases the lock, so that no other thread creates a file before the process ends.
void removeUnfinished() {
  acquire();
  for (const std::string& path : paths) removeTree(AT_FDCWD, path.c_str());
}

void onInterrupt(int number) {
  removeUnfinished();
  for (const int other : kInterrupts) std::signal(other, other == number ? SIG_DFL : SIG_IGN);
  std::raise(number);
}

void onCrash(int number, siginfo_t* cause, void*) {
  const bool isFault = cause->si_code > 0;
  const auto rescue = busErrorRescue.load();
  if (number == SIGBUS && isFault && rescue != nullptr && rescue(cause->si_addr)) return;
  removeUnfinished();
  for (const std::string& path : suspects) unlink(path.c_str());
  const char* const message = crashMessages[number].data();
  std::ignore = write(STDERR_FILENO, message, std::strlen(message));
  // A real fault happens again on return, and then reaches any debugger or sanitizer.
  sigaction(number, &actionsAtStart[number], nullptr);
  if (!isFault) std::raise(number);
}

bool prepareHandlers() {
  for (const int number : kInterrupts) sigaction(number, nullptr, &actionsAtStart[number]);
  const std::string advice = limitsAdvice();
  for (const int number : kCrashes) {
    sigaction(number, nullptr, &actionsAtStart[number]);
    fmt::format_to_n(crashMessages[number].data(), crashMessages[number].size() - 1,
                     "gput: crashed with SIG{}, in gput or in an OpenCL driver; try another "
                     "--device{}\n",
                     sigabbrev_np(number), advice);
  }
  // A stack that has overflowed has no room for the handler.
  static std::array<char, 256 << 10> spareStack;
  const stack_t stack{.ss_sp = spareStack.data(), .ss_size = spareStack.size()};
  return sigaltstack(&stack, nullptr) == 0;
}

}  // namespace

UnfinishedFiles::UnfinishedFiles() {
  const sigset_t signals = interrupts();
  pthread_sigmask(SIG_BLOCK, &signals, &savedMask_);
  acquire();
}

UnfinishedFiles::~UnfinishedFiles() {
  holdsLock = false;
  busy.clear(std::memory_order_release);
  pthread_sigmask(SIG_SETMASK, &savedMask_, nullptr);
}

void UnfinishedFiles::add(const std::string& path) { paths.insert(path); }

void UnfinishedFiles::forget(const std::string& path) { paths.erase(path); }

void UnfinishedFiles::addSuspect(const std::string& path) { suspects.push_back(path); }

void handleFatalSignals() {
  [[maybe_unused]] static const bool prepared = prepareHandlers();
  struct sigaction action {};
  action.sa_mask = interrupts();
  for (const int number : kInterrupts) {
    // What the parent had us ignore, as nohup does, stays ignored.
    action.sa_handler = actionsAtStart[number].sa_handler == SIG_IGN ? SIG_IGN : onInterrupt;
    sigaction(number, &action, nullptr);
  }
  action.sa_sigaction = onCrash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : kCrashes) sigaction(number, &action, nullptr);
  // A write past `ulimit -f` then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

void failAtOnce(const std::string& message) {
  removeUnfinished();
  std::fprintf(stderr, "gput: %s\n", message.c_str());
  std::_Exit(EXIT_FAILURE);
}

void rescueBusErrorsWith(bool (*rescue)(void* address)) { busErrorRescue = rescue; }

}  // namespace gput
