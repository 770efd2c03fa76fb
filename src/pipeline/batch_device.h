#pragma once

#include <future>

#include "gpu/device.h"
#include "gpu/drivers.h"
#include "pipeline/chain.h"
#include "pipeline/request.h"

namespace gput::pipeline {

// The device of a batch. It starts at once, while the first input is read, unless which device is
// best depends on the work.
class BatchDevice {
 public:
  BatchDevice(const Request& request, const gpu::Drivers& drivers, size_t jobs);

  // The first chain stands for all the jobs.
  void chooseFor(const Chain& chain);

  gpu::Device& get() { return *device_.get(); }

  // Throws if it was started, and failed.
  void check() const;

 private:
  void start(bool sparesGpu);

  const Request& request_;
  const gpu::Drivers& drivers_;
  size_t jobs_;
  std::shared_future<std::unique_ptr<gpu::Device>> device_;
};

}  // namespace gput::pipeline
