#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/device.h"

namespace gput::gpu {

// Loads the OpenCL drivers and lists their devices. The list is empty if no driver works.
std::vector<DeviceInfo> listOpenClDevices();

// Returns text for an error: why that list is empty, and the advice to install `wanted`.
std::string explainNoOpenClDevice(std::string_view wanted);

// Opens a listed device. With `triesCompiler` it builds a trivial kernel first, so that a broken
// driver throws Error while another device can still be chosen.
std::unique_ptr<Device> openOpenCl(const DeviceInfo& info, bool timed, bool triesCompiler);

}  // namespace gput::gpu
