#include "gpu/devices.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "base/time_log.h"
#include "gpu/builtin/builtin_device.h"
#include "gpu/opencl/opencl_device.h"

namespace gput::gpu {
namespace {

// A GPU without doubles cannot run every command, so a CPU that has them comes first.
auto merit(const DeviceInfo& device) {
  return std::tuple(device.usable, device.fp64, device.kind == "gpu", device.isBuiltIn,
                    device.computeUnits);
}

bool matches(const DeviceInfo& device, const std::string& request) {
  if (const auto index = toInteger(request)) return std::cmp_equal(*index, device.index);
  if (request == "gpu" || request == "cpu") return device.kind == request;
  return lowercase(join({device.name, device.platform, device.vendor}, "\n")).find(request) !=
         std::string::npos;
}

}  // namespace

Devices::Devices(std::string_view request, Purpose purpose)
    : request_(request), purpose_(purpose), builtIn_(describeBuiltIn()) {
  const std::string name = lowercase(request);
  const bool canSpareDrivers = builtIn_ && purpose == Purpose::Run;
  if (canSpareDrivers && (name == "cpu" || name.starts_with("built"))) return;
  std::vector<Registration> registered = registeredDrivers();
  if (canSpareDrivers && name.empty() &&
      std::ranges::all_of(registered, [](auto& driver) { return driver.isFrom("pocl"); })) {
    return;
  }
  drivers_.emplace(std::move(registered), builtIn_ && name.empty());
}

void Devices::prepareDrivers() {
  // Unless it is named, PoCL has nothing to add to the built-in device.
  if (drivers_) drivers_->prepare(leavesChoice() && purpose_ == Purpose::Run);
}

std::vector<DeviceInfo> Devices::list() {
  prepareDrivers();
  std::vector<DeviceInfo> devices = drivers_ ? listOpenClDevices() : std::vector<DeviceInfo>();
  if (builtIn_) {
    builtIn_->index = devices.size();
    devices.push_back(*builtIn_);
  }
  if (devices.empty()) {
    throw Error("the built-in kernels need {}, and {}", kBuiltInNeeds,
                explainNoOpenClDevice("pocl-opencl-icd"));
  }
  return devices;
}

std::vector<DeviceInfo> Devices::rank() {
  std::vector<DeviceInfo> devices = list();
  const bool hasOnlyBuiltIn = devices[0].isBuiltIn;
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const DeviceInfo& device : devices) {
    names.push_back(fmt::format("{} ({}, {})", device.index, device.kind, device.name));
  }
  const std::string request = lowercase(request_);
  std::erase_if(devices, [&](auto& device) { return !matches(device, request); });
  if (devices.empty()) {
    const char* const driver = request == "pocl" ? "pocl-opencl-icd" : "your GPU's driver";
    throw Error("no device matches \"{}\"; `gput devices` lists {}{}", request_, join(names, ", "),
                hasOnlyBuiltIn ? ", and " + explainNoOpenClDevice(driver) : "");
  }
  std::ranges::stable_sort(devices, std::greater(), merit);
  return devices;
}

std::unique_ptr<Device> Devices::open(bool timed) {
  const Timed startUp("start-up");
  const std::vector<DeviceInfo> ranked = rank();
  for (auto info = ranked.begin();; ++info) {
    if (info->isBuiltIn) return openBuiltIn(*info, timed);
    const bool hasFallback = info + 1 != ranked.end() && info[1].usable;
    try {
      return openOpenCl(*info, timed, hasFallback && info->kind != "cpu");
    } catch (const Error& error) {
      if (!hasFallback) throw;
      printWarning(fmt::format("passed over {}: {}", info->name, split(error.what(), '\n')[0]));
    }
  }
}

}  // namespace gput::gpu
