#pragma once

#include <cstdint>
#include <string>

namespace gput::gpu {

struct DeviceInfo {
  size_t index = 0;
  std::string name;
  std::string platform;
  std::string vendor;  // of the platform
  std::string driver;
  std::string kind;  // "cpu", "gpu" or "other"
  int64_t computeUnits = 1;
  int64_t memoryBytes = 0;
  int64_t maxAllocationBytes = 0;
  int64_t localMemoryBytes = 0;
  int64_t largestGroup = 1;
  bool isBuiltIn = false;
  bool usable = false;  // it is available, and can run OpenCL C 1.2
  bool fp64 = false;
  bool longAtomics = false;
  bool roundsDivision = false;
};

}  // namespace gput::gpu
