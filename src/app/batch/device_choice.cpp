#include "app/batch/device_choice.h"

#include "core/error.h"
#include "core/host_limits.h"
#include "core/text.h"
#include "core/time_log.h"

namespace gput::app {
namespace {

// What NVIDIA's driver adds to a process, in starting and in exiting.
constexpr double kGpuOverheadNanoseconds = 0.25e9;

// A rough guess will do: near the limit, either choice costs a fraction of a second.
double cpuNanoseconds(const Graph& graph) {
  double total = 0;
  // An array that was fused into a later one is not made.
  std::vector<bool> isMade(graph.vertices().size());
  for (const Pass& pass : graph.passes()) isMade[pass.root] = true;
  for (size_t id = isMade.size(); id-- > 0;) {
    if (!isMade[id]) continue;
    const Vertex& array = graph[id];
    for (const size_t input : array.inputs) isMade[input] = true;
    total += static_cast<double>(array.header().sampleCount()) *
             (array.node ? array.node->effort(Box::whole(array.header())) : 1);
  }
  return total / static_cast<double>(usableCpus());
}

bool namesCpu(const Request& request) { return lowercase(request.device) == "cpu"; }

}  // namespace

DeviceChoice::DeviceChoice(const Request& request, size_t jobs) : request_(request), jobs_(jobs) {
  if (!request.readsSamples()) return;
  const Drivers& drivers = drivers_.emplace();
  if (request.computes() && (!request.device.empty() || !drivers.canSpareGpu())) {
    start(namesCpu(request));
  }
}

void DeviceChoice::chooseFor(const Graph& graph) {
  if (device_.valid()) return;
  start(request_.device.empty()
            ? static_cast<double>(jobs_) * cpuNanoseconds(graph) < kGpuOverheadNanoseconds
            : namesCpu(request_));
}

void DeviceChoice::check() const {
  if (device_.valid()) device_.get();
}

void DeviceChoice::start(bool sparesGpu) {
  device_ = std::async(std::launch::async, [&request = request_, &drivers = drivers_, sparesGpu] {
    {
      const Timed timed("start-up");
      if (drivers) drivers->choose(sparesGpu);
    }
    auto device = std::make_unique<gpu::Device>(request.device, request.timing);
    if (request.timing) printMessage("device: " + device->info().name);
    return device;
  });
}

}  // namespace gput::app
