#pragma once

#include <csignal>
#include <string>

namespace gput::io {

// Access to the names that a fatal signal removes. While one of these lives such a signal waits,
// so that what is done meanwhile is done entirely or not at all.
class UnfinishedFiles {
 public:
  UnfinishedFiles();
  UnfinishedFiles(const UnfinishedFiles&) = delete;
  UnfinishedFiles& operator=(const UnfinishedFiles&) = delete;
  ~UnfinishedFiles();

  void add(const std::string& path);
  void forget(const std::string& path);

 private:
  sigset_t savedMask_{};
};

// Makes an interrupt or a closed pipe remove unfinished files before it ends the process. Safe to
// call again, as one must after a library has put in handlers of its own.
void removeUnfinishedFilesOnSignal();

}  // namespace gput::io
