#pragma once

#include <filesystem>
#include <set>

#include "app/job/output_files.h"

namespace gput::app {

// Implements --skip-existing: finds the jobs whose outputs are complete already. It also removes
// the temporary files of killed runs from each output folder. Without the option it skips nothing.
class EarlierRuns {
 public:
  explicit EarlierRuns(const Request& request) : request_(request) {}

  // Returns the jobs left to do. It keeps every job that writes a series of files.
  std::vector<Job> pending(std::vector<Job> jobs);

  // True if a job that writes a series can be skipped, now that its file names are known.
  bool haveDoneSeries(const Job& job, const OutputFiles& files, const FrameCounts& counts);
  bool haveDoneDocuments(const Job& job, const Words& paths, const FrameCounts& counts);

  // The same for a job whose only series are side outputs. False until their counts are known.
  bool haveDoneSideFrames(const Job& job, const FrameCounts& counts);

 private:
  std::vector<Job> pendingTables(std::vector<Job> jobs);

  // `paths` and `texts` are the job's main outputs: arrays, and files of text.
  bool haveDone(const Job& job, Words paths, Words texts = {}, const FrameCounts& counts = {});

  const Request& request_;
  std::set<std::filesystem::path> cleared_;
};

}  // namespace gput::app
