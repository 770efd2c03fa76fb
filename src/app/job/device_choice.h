#pragma once

#include <future>

#include "app/batch/request.h"
#include "engine/pass.h"
#include "gpu/devices.h"

namespace gput::app {

// Picks and owns the device of a batch. If the user leaves the choice open, passes run on the CPU
// until the work is enough to repay starting a GPU's driver. Otherwise the driver starts at once,
// while the first input is read. Construct it before any thread starts.
class DeviceChoice {
 public:
  DeviceChoice(const Request& request, size_t jobs);

  // The device for a job's next pass. `cpuNanoseconds` is the job's running estimate, to which this
  // pass is added while the choice is open. Every job of the batch is taken to cost the same.
  gpu::Device& choose(const engine::Pass& pass, double& cpuNanoseconds);

  // Throws Error if a driver was started, and failed.
  void check() const;

 private:
  void start();
  [[nodiscard]] std::unique_ptr<gpu::Device> open(gpu::Devices& devices) const;

  const Request& request_;
  gpu::Devices devices_;
  size_t jobs_;
  std::unique_ptr<gpu::Device> cpu_;
  std::shared_future<std::unique_ptr<gpu::Device>> device_;
};

}  // namespace gput::app
