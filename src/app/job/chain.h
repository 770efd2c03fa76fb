#pragma once

#include "app/job/input_opener.h"
#include "app/job/teem_step.h"

namespace gput::app {

// The commands of one job, and the files that they have opened.
class Chain {
 public:
  // `input` is the job's own, if it has one.
  Chain(const Request& request, const Job& job, const InputOpener& opener,
        std::shared_ptr<FileSource> input);

  // Returns the outcome of the last command. It stops short at one that Teem has yet to run and,
  // with `stopsForBatch`, at the first that leaves a reduction over the batch to run.
  cmds::Outcome build(Graph& graph, bool stopsForBatch = false);

  [[nodiscard]] bool awaitsTeem() const {
    return !teemSteps_.empty() && !teemSteps_.back().hasRun();
  }

  // Whether the last build stopped at a command whose result has no shape until a pass has run.
  [[nodiscard]] bool awaitsShape() const { return awaitsShape_; }

  // Reads each file to its end. Throws Error for one that proves damaged.
  void finishFiles() const;

  // Once the graph has no pass left.
  void runTeem();

  [[nodiscard]] const std::deque<TeemStep>& teemSteps() const { return teemSteps_; }
  [[nodiscard]] const std::vector<std::shared_ptr<FileSource>>& files() const { return files_; }

  [[nodiscard]] Description describe(Array array) const;

 private:
  const Request& request_;
  const Job& job_;
  const InputOpener& opener_;
  std::vector<std::shared_ptr<FileSource>> files_;
  std::deque<TeemStep> teemSteps_;
  bool awaitsShape_ = false;
};

}  // namespace gput::app
