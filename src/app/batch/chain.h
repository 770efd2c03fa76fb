#pragma once

#include "app/batch/input_opener.h"

namespace gput::app {

// The commands of one job, and the files that they have opened.
class Chain {
 public:
  // `input` is the job's own, if it has one.
  Chain(const Request& request, const Job& job, const InputOpener& opener,
        std::shared_ptr<FileSource> input);

  // Returns the outcome of the last command or, with `stopsForBatch`, of the first that leaves a
  // reduction over the batch to run.
  cmds::Outcome build(Graph& graph, bool stopsForBatch = false);

  [[nodiscard]] const std::vector<std::shared_ptr<FileSource>>& files() const { return files_; }

  [[nodiscard]] Description describe(Array array) const;

 private:
  const Request& request_;
  const Job& job_;
  const InputOpener& opener_;
  std::vector<std::shared_ptr<FileSource>> files_;
};

}  // namespace gput::app
