#include "io/unfinished_files.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <vector>

namespace gput::io {
namespace {

constexpr std::array kFatalSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};

// A signal handler cannot take a mutex.
std::atomic_flag busy;

// Never destroyed, since a signal can arrive while the process exits.
std::vector<std::string>& paths = *new std::vector<std::string>;

void acquire() {
  while (busy.test_and_set(std::memory_order_acquire)) poll(nullptr, 0, 1);
}

sigset_t fatalSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kFatalSignals) sigaddset(&signals, number);
  return signals;
}

// Keeps the lock, so that no other thread makes a file in the moment that is left.
void removeAndEnd(int number) {
  acquire();
  for (const std::string& path : paths) unlink(path.c_str());
  for (const int fatal : kFatalSignals) std::signal(fatal, fatal == number ? SIG_DFL : SIG_IGN);
  std::raise(number);
}

sigset_t ignoredSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kFatalSignals) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) sigaddset(&signals, number);
  }
  return signals;
}

}  // namespace

UnfinishedFiles::UnfinishedFiles() {
  const sigset_t signals = fatalSignals();
  pthread_sigmask(SIG_BLOCK, &signals, &savedMask_);
  acquire();
}

UnfinishedFiles::~UnfinishedFiles() {
  busy.clear(std::memory_order_release);
  pthread_sigmask(SIG_SETMASK, &savedMask_, nullptr);
}

void UnfinishedFiles::add(const std::string& path) { paths.push_back(path); }

void UnfinishedFiles::forget(const std::string& path) { std::erase(paths, path); }

void removeUnfinishedFilesOnSignal() {
  // What the parent had us ignore, as nohup does, stays ignored.
  static const sigset_t kIgnoredAtStart = ignoredSignals();
  for (const int number : kFatalSignals) {
    struct sigaction action {};
    action.sa_handler = sigismember(&kIgnoredAtStart, number) == 1 ? SIG_IGN : removeAndEnd;
    action.sa_mask = fatalSignals();
    sigaction(number, &action, nullptr);
  }
  // A write past `ulimit -f` then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace gput::io
