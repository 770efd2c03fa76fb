#pragma once

#include "app/job/array_task.h"
#include "app/job/chain.h"
#include "app/job/device_choice.h"
#include "app/job/output.h"
#include "engine/executor.h"

namespace gput::app {

// Runs one job: first a dry run of its chain, which checks headers, and then its passes.
class JobRun {
 public:
  // `totals` has the results of the reductions over the whole batch, as far as they are known.
  JobRun(const Request& request, const Job& job, Chain& chain, DeviceChoice& device,
         engine::Progress& progress, BatchTotals totals);

  // Runs the chain as far as the next reduction over the batch, and adds this job's share to
  // `total`. Returns false if there is no such reduction left.
  bool contribute(std::any& total);

  // For an ordinary job, call prepare() and then finish(). prepare() runs the commands, with their
  // reductions, and returns the files that the result will go to, or null if there are none.
  const OutputFiles* prepare();

  // After prepare(), the files of an ExportCommand.
  [[nodiscard]] Words documentPaths() const;

  // Writes the result. The caller commits the returned files, unless they are null. With a task, it
  // writes only that share of a store.
  std::unique_ptr<Output> finish(const ArrayTask* task = nullptr);

  // What the user is told of a job that succeeded.
  [[nodiscard]] Words notes() const;
  [[nodiscard]] Words warnings() const;
  [[nodiscard]] std::string report(const cmds::Printer& print) const;

 private:
  void build();
  void runPass(const engine::Pass& pass);

  const Request& request_;
  const Job& job_;
  Chain& chain_;
  DeviceChoice& device_;
  engine::Progress& progress_;
  BatchTotals totals_;
  Array expectedResult_;  // from a dry run that could not become the real one
  double cpuNanoseconds_ = 0;
  std::optional<engine::Executor> executor_;
  Graph graph_;
  ChainResult result_;
  std::optional<OutputFiles> files_;
  std::unique_ptr<Output> output_;
};

}  // namespace gput::app
