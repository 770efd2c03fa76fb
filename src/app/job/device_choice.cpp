#include "app/job/device_choice.h"

#include "base/error.h"
#include "base/host_limits.h"
#include "engine/pass_layout.h"

namespace gput::app {
namespace {

// What NVIDIA's driver adds to a process, in starting and in exiting.
constexpr double kGpuOverheadNanoseconds = 0.3e9;

// A rough guess will do: near the limit, either choice costs a fraction of a second.
double estimateCpuNanoseconds(const engine::Pass& pass) {
  double total = 0;
  for (const auto& [id, region] : engine::regionsNeeded(pass)) {
    const Node* const node = pass[id].node;
    total += static_cast<double>(region.count()) * (node != nullptr ? node->effort(region) : 1);
  }
  return total / static_cast<double>(usableCpus());
}

}  // namespace

DeviceChoice::DeviceChoice(const Request& request, size_t jobs)
    : request_(request), devices_(request.device), jobs_(jobs) {
  if (request.computes() && !devices_.leavesChoice()) start();
}

gpu::Device& DeviceChoice::choose(const engine::Pass& pass, double& cpuNanoseconds) {
  if (!device_.valid() && devices_.leavesChoice()) {
    cpuNanoseconds += estimateCpuNanoseconds(pass);
    const double estimate = static_cast<double>(jobs_) * cpuNanoseconds;
    const bool staysOnCpu = estimate < kGpuOverheadNanoseconds;
    if (request_.timing && !(staysOnCpu && cpu_)) {
      printMessage(fmt::format("estimate for the CPU: {:.0f} ms", estimate / 1e6));
    }
    if (staysOnCpu && !cpu_) {
      gpu::Devices builtIn("cpu");
      cpu_ = open(builtIn);
    }
    if (staysOnCpu) return *cpu_;
  }
  if (!device_.valid()) start();
  return *device_.get();
}

void DeviceChoice::check() const {
  if (device_.valid()) device_.get();
}

void DeviceChoice::start() {
  const auto policy = devices_.needsDrivers() ? std::launch::async : std::launch::deferred;
  device_ = std::async(policy, [this] { return open(devices_); });
}

std::unique_ptr<gpu::Device> DeviceChoice::open(gpu::Devices& devices) const {
  std::unique_ptr<gpu::Device> device = devices.open(request_.timing);
  if (request_.timing) printMessage("device: " + device->info().name);
  return device;
}

}  // namespace gput::app
