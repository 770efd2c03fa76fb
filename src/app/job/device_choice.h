#pragma once

#include <future>

#include "app/batch/request.h"
#include "engine/pass.h"
#include "gpu/devices.h"

namespace gput::app {

// A rough guess at how long a pass takes on all the CPU's cores.
double estimateCpuNanoseconds(const engine::Pass& pass);

// Picks and owns the device of a batch. If the user leaves the choice open, passes run on the CPU
// until the work is enough to repay starting a GPU's driver. Otherwise the driver starts at once,
// while the first input is read. Construct it before any thread starts.
class DeviceChoice {
 public:
  DeviceChoice(const Request& request, size_t jobs);

  // The device for a job's next pass. `cpuNanoseconds` is the estimate for that pass and the job's
  // earlier ones. Every job of the batch is taken to cost the same.
  gpu::Device& choose(double cpuNanoseconds);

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
