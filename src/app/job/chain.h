#pragma once

#include "app/job/input_opener.h"

namespace gput::app {

// What the commands of one job have made.
struct ChainResult {
  cmds::OutputArray output;  // its array is null if there is nothing to write to -o
  cmds::Report report;
  std::vector<cmds::Document> documents;
  std::vector<std::vector<cmds::SideOutput>> sideOutputs;  // the frames of each of Job::sideOutputs
  Words warnings;
};

// The commands of one job, which `then` joins, and the input files that they have opened.
class Chain {
 public:
  using Files = std::vector<std::shared_ptr<FileSource>>;

  // `input` is the job's file from -i, or null if the first command names its files.
  Chain(const Request& request, const Job& job, const InputOpener& opener,
        std::shared_ptr<FileSource> input);

  // Runs the first `count` commands on the graph.
  ChainResult build(Graph& graph, size_t count);

  // Runs the commands as far as they go without samples, so that they announce their frames.
  void announceFrames(const BatchTotals& totals);

  // Returns the frames that the commands have announced so far, even if they then stopped.
  [[nodiscard]] const FrameCounts& frameCounts() const { return frameCounts_; }

  // Opens the operands of commands that have not run yet, so that a bad one is found before work.
  void openAllFiles() { operandFiles(request_.steps.size() - 1); }

  // Returns the input files that have been opened so far.
  [[nodiscard]] Files files() const;

  // Reads each opened stream to its end. Throws Error if a file proves damaged.
  void finishFiles() const;

  // Returns the header as `head` shows it.
  [[nodiscard]] Description describe(Array array) const;

 private:
  const Files& operandFiles(size_t step);

  const Request& request_;
  const Job& job_;
  const InputOpener& opener_;
  std::shared_ptr<FileSource> input_;
  std::vector<Files> operands_;  // for each command
  FrameCounts frameCounts_;
};

}  // namespace gput::app
