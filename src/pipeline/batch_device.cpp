#include "pipeline/batch_device.h"

#include "core/error.h"
#include "core/host_limits.h"
#include "core/text.h"
#include "core/time_log.h"

namespace gput::pipeline {
namespace {

// What NVIDIA's driver adds to a process, in starting and in exiting.
constexpr double kGpuOverheadNanoseconds = 0.25e9;

// A rough guess will do: near the limit, either choice costs a fraction of a second.
double cpuNanoseconds(const Chain& chain) {
  double total = 0;
  for (const Link& link : chain.links()) {
    total +=
        static_cast<double>(link.header().sampleCount()) * (link.file ? 1 : link.stage->effort());
  }
  return total / static_cast<double>(usableCpus());
}

}  // namespace

BatchDevice::BatchDevice(const Request& request, const gpu::Drivers& drivers, size_t jobs)
    : request_(request), drivers_(drivers), jobs_(jobs) {
  if (!request.device.empty() || !drivers.canSpareGpu()) start(lowercase(request.device) == "cpu");
}

void BatchDevice::chooseFor(const Chain& chain) {
  if (device_.valid()) return;
  start(static_cast<double>(jobs_) * cpuNanoseconds(chain) < kGpuOverheadNanoseconds);
}

void BatchDevice::check() const {
  if (device_.valid()) device_.get();
}

void BatchDevice::start(bool sparesGpu) {
  device_ = std::async(std::launch::async, [&request = request_, &drivers = drivers_, sparesGpu] {
    {
      const Timed timed("start-up");
      drivers.choose(sparesGpu);
    }
    auto device = std::make_unique<gpu::Device>(request.device, request.timing);
    if (request.timing) printNote("device: " + device->info().name);
    return device;
  });
}

}  // namespace gput::pipeline
