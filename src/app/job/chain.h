#pragma once

#include "app/job/input_opener.h"
#include "app/job/teem_step.h"

namespace gput::app {

// The commands of one job, which `then` joins, and the input files that they have opened.
class Chain {
 public:
  using Files = std::vector<std::shared_ptr<FileSource>>;

  // `input` is the job's file from -i, or null if the first command names all its own.
  Chain(const Request& request, const Job& job, const InputOpener& opener,
        std::shared_ptr<FileSource> input);

  // Runs the first `count` commands on the graph, and returns the outcome of the last.
  cmds::Outcome build(Graph& graph, size_t count);

  // Opens the operands of commands that have not run yet, so that a bad one is found before work.
  void openAllFiles() { operandFiles(request_.steps.size() - 1); }

  // The files of the first `count` commands, as far as they are open.
  [[nodiscard]] Files files(size_t count = SIZE_MAX) const;

  // Reads each of those to its end. Throws Error for one that proves damaged.
  void finishFiles(size_t count = SIZE_MAX) const;

  [[nodiscard]] const std::deque<TeemStep>& teemSteps() const { return teemSteps_; }
  [[nodiscard]] Description describe(Array array) const;

 private:
  const Files& operandFiles(size_t step);

  const Request& request_;
  const Job& job_;
  const InputOpener& opener_;
  std::shared_ptr<FileSource> input_;
  std::vector<Files> operands_;  // for each command
  std::deque<TeemStep> teemSteps_;
};

}  // namespace gput::app
