#pragma once

#include <memory>
#include <optional>

#include "gpu/device.h"

// The CPU device whose kernels were compiled with gput, and which needs no driver.
namespace gput::gpu {

inline constexpr const char* kBuiltInNeeds = "an x86-64 CPU with AVX2 and FMA, or AArch64";

// Empty when the CPU lacks the instructions.
std::optional<DeviceInfo> describeBuiltIn();

std::unique_ptr<Device> openBuiltIn(const DeviceInfo& info, bool timed);

}  // namespace gput::gpu
