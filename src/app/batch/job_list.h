#pragma once

#include "app/batch/file_name.h"
#include "app/batch/request.h"

namespace gput::app {

// An output besides that of -o.
struct SideFile {
  FileName name;
  bool isText;  // false for an array
};

// The number of frames of each of a job's side outputs, or 0 while that is not known.
using FrameCounts = std::vector<int64_t>;

// One run of the chain, for one main input. All patterns in its file names are filled in.
struct Job {
  size_t index;       // its position in the whole batch, from 0
  std::string input;  // empty if the first step names all its own files
  FileName output;
  std::vector<Words> operands;        // for each step: its arrays, with "-" for the incoming one
  std::vector<Words> rawInputs;       // for each step: the files that it reads itself
  std::vector<SideFile> sideOutputs;  // of all steps, in order
  bool sharesOutput = false;          // true if other jobs go into the same sheet

  // Returns every file that it reads as an array, as often as it is named.
  [[nodiscard]] Words reads() const;

  // True if the name of a side output has {frame}.
  [[nodiscard]] bool hasSideFrames() const;

  // Returns the side outputs, with a file for each frame, or nothing if a count is not known yet.
  [[nodiscard]] std::optional<std::vector<SideFile>> sideFiles(const FrameCounts& counts) const;
};

// Returns every job of the batch, in all shards. Throws Error for a bad list of files.
std::vector<Job> listJobs(const Request& request);

// True if the job writes many files, whose names are known only once its result's shape is.
bool writesSeries(const Request& request, const Job& job);

// Returns the jobs that --shard selects.
std::vector<Job> jobsOfShard(const std::vector<Job>& jobs, const Request& request);

}  // namespace gput::app
