#pragma once

#include <filesystem>
#include <set>

#include "app/job/output_files.h"

namespace gput::app {

// What --skip-existing finds of earlier runs. Without that option nothing is done yet. It clears
// each folder that it looks into of the files that killed runs have left.
class EarlierRuns {
 public:
  explicit EarlierRuns(const Request& request) : request_(request) {}

  // Those that are not known to be done without opening their inputs.
  std::vector<Job> pending(std::vector<Job> jobs);

  // For a job whose files were not known until now.
  bool haveDoneSeries(const Job& job, const OutputFiles& files);

 private:
  bool haveDone(const Job& job, const Words& outputs);

  const Request& request_;
  std::set<std::filesystem::path> cleared_;
};

}  // namespace gput::app
