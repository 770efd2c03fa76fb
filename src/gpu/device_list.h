#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gput::gpu {

struct DeviceInfo {
  size_t index = 0;
  std::string name;
  std::string platform;
  std::string driver;
  std::string kind;  // "cpu", "gpu" or "other"
  int64_t computeUnits = 1;
  int64_t memoryBytes = 0;
  int64_t maxAllocationBytes = 0;
  int64_t localMemoryBytes = 0;
  int64_t largestGroup = 1;
  bool usable = false;  // it is available, and can compile OpenCL C 1.2
  bool fp64 = false;
  bool roundsDivision = false;
};

// Throws Error, with the remedy, when there is none.
std::vector<DeviceInfo> listDevices();

// The devices that `request` means, best first: it is an index, "gpu", "cpu", part of a name, or
// empty for all. Throws Error when there is none.
std::vector<DeviceInfo> rankDevices(std::vector<DeviceInfo> devices, std::string_view request);

}  // namespace gput::gpu
