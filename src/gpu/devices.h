#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.h"
#include "gpu/opencl/drivers.h"

namespace gput::gpu {

// The machine's devices, and the one that a request means. A request is an index, "gpu", "cpu",
// part of a name, or empty for the best. OpenCL drivers are loaded only if it may mean one of
// theirs. Make this before any thread starts, and keep it while its device works.
class Devices {
 public:
  enum class Purpose { Run, List };

  explicit Devices(std::string_view request, Purpose purpose = Purpose::Run);

  [[nodiscard]] bool needsDrivers() const { return drivers_.has_value(); }

  // Whether the request leaves a choice between the built-in device and a GPU.
  [[nodiscard]] bool leavesChoice() const { return request_.empty() && builtIn_ && drivers_; }

  // Makes ready to load the drivers, and loads none. A process may fork after this.
  void prepareDrivers();

  // The drivers' devices come first, so that their numbers are those of other OpenCL programs.
  std::vector<DeviceInfo> list();

  // Those that the request means, best first. Throws Error, with the remedy, when there is none.
  std::vector<DeviceInfo> rank();

  // The best of those that starts.
  std::unique_ptr<Device> open(bool timed);

 private:
  std::string request_;
  Purpose purpose_;
  std::optional<DeviceInfo> builtIn_;
  std::optional<Drivers> drivers_;
};

}  // namespace gput::gpu
