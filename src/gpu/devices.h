#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.h"
#include "gpu/opencl/drivers.h"

namespace gput::gpu {

// Finds and opens the device that --device asks for. The `request` is an index, "gpu", "cpu", part
// of a name, or empty for the best. OpenCL drivers are loaded only if the request may match one of
// their devices. Construct it before any thread starts, and keep it while the device is in use.
class Devices {
 public:
  enum class Purpose { Run, List };

  explicit Devices(std::string_view request, Purpose purpose = Purpose::Run);

  [[nodiscard]] bool needsDrivers() const { return drivers_.has_value(); }

  // True if no device was named, and both the built-in CPU device and a driver could serve.
  [[nodiscard]] bool leavesChoice() const { return request_.empty() && builtIn_ && drivers_; }

  // Sets up the drivers' environment without loading any. The process may still fork after this.
  void prepareDrivers();

  // Lists all devices. OpenCL's come first, so that their numbers match other programs'.
  std::vector<DeviceInfo> list();

  // Lists the devices that match the request, best first. Throws Error if there is none.
  std::vector<DeviceInfo> rank();

  // Opens the best matching device that starts. With `timed`, it logs its times for --timing.
  std::unique_ptr<Device> open(bool timed);

 private:
  std::string request_;
  Purpose purpose_;
  std::optional<DeviceInfo> builtIn_;
  std::optional<Drivers> drivers_;
};

}  // namespace gput::gpu
