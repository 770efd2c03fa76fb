#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/device.h"

namespace gput::gpu {

// Loads the ICD loader, and through it the drivers. Empty when none works.
std::vector<DeviceInfo> listOpenClDevices();

// The end of a message, for when that list is empty. It advises to install `wanted`.
std::string explainNoOpenClDevice(std::string_view wanted);

// With `triesCompiler`, a device whose driver cannot build a kernel fails now and not later.
std::unique_ptr<Device> openOpenCl(const DeviceInfo& info, bool timed, bool triesCompiler);

}  // namespace gput::gpu
