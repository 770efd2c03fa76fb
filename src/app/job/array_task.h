#pragma once

#include "app/batch/job_list.h"
#include "io/file/output_folder.h"

namespace gput::app {

// One of the tasks that write a store together under --shard. They meet only in the folder
// STORE.partial, which holds what they were all asked to do, the store without its metadata, and a
// mark for each task that is done, which lists its files. Every change there is one rename, so no
// lock is needed, and a task may be killed or repeated at any time. Failures throw Error.
class ArrayTask {
 public:
  // True if --shard divides the one job's store, and not a list of jobs.
  static bool applies(const Request& request, const std::vector<Job>& jobs);

  // Refuses a job that tasks cannot share, or that differs from the one that others have begun.
  ArrayTask(const Request& request, const Job& job);

  // True if --skip-existing leaves nothing to do.
  [[nodiscard]] bool isSkipped() const;

  [[nodiscard]] std::filesystem::path sharedStore() const { return partial_ / "store"; }

  // Calls `writeShare`, which returns its files, unless that is skipped. If all tasks are then
  // done, calls `complete` and gives the store its name. `output` lends its target and its scratch
  // folder.
  void run(const io::OutputFolder& output, const std::function<Words()>& writeShare,
           const std::function<void()>& complete) const;

 private:
  [[nodiscard]] bool hasBegun() const;
  [[nodiscard]] bool skipsShare() const;
  [[nodiscard]] std::filesystem::path markOf(int64_t task) const;
  void checkSameJob() const;
  void begin(const io::OutputFolder& output) const;
  void markDone(const Words& files) const;
  void checkSharesArePresent() const;
  void publish(const io::OutputFolder& output) const;

  // Returns false if all tasks are done. Otherwise it names the others in a note.
  [[nodiscard]] bool awaitsOthers() const;

  const Request& request_;
  const Job& job_;
  std::string name_;
  std::filesystem::path partial_;
  std::string command_, inputs_;  // as the shared folder records them
};

}  // namespace gput::app
