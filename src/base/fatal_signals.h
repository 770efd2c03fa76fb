#pragma once

#include <csignal>
#include <string>

namespace gput {

// A lock on the list of files and folders to delete if a signal kills the process. Signals such as
// SIGINT wait while the lock is held, so a file can be created and listed in one step.
class UnfinishedFiles {
 public:
  UnfinishedFiles();
  UnfinishedFiles(const UnfinishedFiles&) = delete;
  UnfinishedFiles& operator=(const UnfinishedFiles&) = delete;
  ~UnfinishedFiles();

  void add(const std::string& path);
  void forget(const std::string& path);

  // Lists a cache file that may be corrupt: a crash deletes it, but an interrupt does not.
  void addSuspect(const std::string& path);

 private:
  sigset_t savedMask_{};
};

// Installs handlers that delete unfinished files, and report a crash, before the process dies. Call
// it first on the main thread, and again after a library has installed its own handlers.
void handleFatalSignals();

// Deletes unfinished files, prints the message and exits with status 1, without unwinding the stack
// or allocating memory. Use it where a destructor would hang.
[[noreturn]] void failAtOnce(const std::string& message);

// Sets a callback for SIGBUS. It gets the faulting address, and returns true to retry the access.
void rescueBusErrorsWith(bool (*rescue)(void* address));

}  // namespace gput
