#pragma once

#include <future>

#include "app/batch/request.h"
#include "engine/graph.h"
#include "gpu/devices.h"

namespace gput::app {

// The device of a batch. One that needs a driver starts at once, while the first input is read,
// unless which device is best depends on the work, or no command runs a kernel. Make it before any
// thread starts.
class DeviceChoice {
 public:
  DeviceChoice(const Request& request, size_t jobs);

  // The first graph stands for all the jobs.
  void chooseFor(const Graph& graph);

  gpu::Device& get() { return *device_.get(); }

  // Throws if it was started, and failed.
  void check() const;

 private:
  void start();

  const Request& request_;
  gpu::Devices devices_;
  size_t jobs_;
  std::shared_future<std::unique_ptr<gpu::Device>> device_;
};

}  // namespace gput::app
