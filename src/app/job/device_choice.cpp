#include "app/job/device_choice.h"

#include "base/error.h"
#include "base/host_limits.h"

namespace gput::app {
namespace {

// What NVIDIA's driver adds to a process, in starting and in exiting.
constexpr double kGpuOverheadNanoseconds = 0.3e9;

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

}  // namespace

DeviceChoice::DeviceChoice(const Request& request, size_t jobs)
    : request_(request), devices_(request.device), jobs_(jobs) {
  if (request.computes() && !devices_.leavesChoice()) start();
}

void DeviceChoice::chooseFor(const Graph& graph) {
  if (device_.valid()) return;
  if (devices_.leavesChoice()) {
    const double estimate = static_cast<double>(jobs_) * cpuNanoseconds(graph);
    if (request_.timing)
      printMessage(fmt::format("estimate for the CPU: {:.0f} ms", estimate / 1e6));
    if (estimate < kGpuOverheadNanoseconds) devices_.stayOnCpu();
  }
  start();
}

void DeviceChoice::check() const {
  if (device_.valid()) device_.get();
}

void DeviceChoice::start() {
  const auto policy = devices_.needsDrivers() ? std::launch::async : std::launch::deferred;
  device_ = std::async(policy, [this] {
    std::unique_ptr<gpu::Device> device = devices_.open(request_.timing);
    if (request_.timing) printMessage("device: " + device->info().name);
    return device;
  });
}

}  // namespace gput::app
