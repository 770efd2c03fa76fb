#pragma once

#include <memory>
#include <optional>

#include "gpu/device.h"

// The built-in device runs kernels that were compiled into gput on the CPU, with no OpenCL driver.
namespace gput::gpu {

// The CPU that the built-in device requires, worded for an error message.
inline constexpr const char* kBuiltInNeeds = "an x86-64 CPU with AVX2 and FMA, or AArch64";

// Returns nullopt if this CPU lacks the instructions, or a test asks for the GPU's kernels.
std::optional<DeviceInfo> describeBuiltIn();

// With `timed`, the device adds each kernel's time to the log for --timing.
std::unique_ptr<Device> openBuiltIn(const DeviceInfo& info, bool timed);

}  // namespace gput::gpu
