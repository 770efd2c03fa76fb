#pragma once

#include "app/job/chain.h"
#include "app/job/device_choice.h"
#include "app/job/output.h"
#include "engine/executor.h"

namespace gput::app {

// Takes one job through its passes, and builds its graph anew after each.
class JobRun {
 public:
  // `findings` has the values that the batch shares.
  JobRun(const Request& request, const Job& job, Chain& chain, DeviceChoice& device,
         engine::Progress& progress, Findings findings);

  // Goes as far as the next reduction over the batch, and adds to its total unless an input turns
  // out to be damaged. Returns whether there is one.
  bool contribute(std::any& total);

  // Or else these two, in turn. The first checks every header, and returns the files that the job
  // will write, if any. The second brings those up to date, and returns them written, but not
  // committed, unless a pipe had to wait for that.
  const OutputFiles* prepare();
  std::unique_ptr<Output> finish();

  // What the user is told of a job that succeeded.
  [[nodiscard]] Words notes() const;
  [[nodiscard]] Words warnings() const;
  [[nodiscard]] std::string report() const;

 private:
  // Builds the graph, and on the way has Teem run its verbs, and finds the shapes that need a pass.
  void build(bool stopsForBatch);

  void runPass(const std::function<void()>& beforeWork = [] {});

  const Request& request_;
  const Job& job_;
  Chain& chain_;
  DeviceChoice& device_;
  engine::Progress& progress_;
  Findings findings_;
  Graph graph_;
  cmds::Outcome outcome_;
  std::optional<OutputFiles> files_;
  std::optional<engine::Executor> executor_;
  std::unique_ptr<Output> output_;
  Words notes_;
};

}  // namespace gput::app
