#pragma once

#include <csignal>
#include <string>

namespace gput {

// Access to the files and folders that a fatal signal removes. While one of these lives such a
// signal waits, so that what is done meanwhile is done entirely or not at all.
class UnfinishedFiles {
 public:
  UnfinishedFiles();
  UnfinishedFiles(const UnfinishedFiles&) = delete;
  UnfinishedFiles& operator=(const UnfinishedFiles&) = delete;
  ~UnfinishedFiles();

  void add(const std::string& path);
  void forget(const std::string& path);

  // For a file that can be made again, and that a crash may be due to. Only a crash removes it.
  void addSuspect(const std::string& path);

 private:
  sigset_t savedMask_{};
};

// Makes a fatal signal remove unfinished files before it ends the process, and makes a crash say
// so. Call it first on the main thread, and again after a library has put in handlers of its own.
void handleFatalSignals();

// Removes unfinished files and exits with status 1, for when unwinding the stack would hang. It
// allocates nothing.
[[noreturn]] void failAtOnce(const std::string& message);

// `rescue` is given the address of each SIGBUS, and returns whether the access can now go on.
void rescueBusErrorsWith(bool (*rescue)(void* address));

}  // namespace gput
