#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gput::gpu {

// What a CPU or GPU is and can do, as `gput devices` lists it.
struct DeviceInfo {
  size_t index = 0;  // its number for --device
  std::string name;
  std::string platform;
  std::string vendor;  // of the platform
  std::string driver;
  std::string kind;  // "cpu", "gpu" or "other"
  int64_t computeUnits = 1;
  int64_t memoryBytes = 0;
  int64_t maxAllocationBytes = 0;
  int64_t localMemoryBytes = 0;
  int64_t largestGroup = 1;  // work items in a work group
  bool isBuiltIn = false;
  bool usable = false;          // it is available, and can run OpenCL C 1.2
  bool fp64 = false;            // it has double precision
  bool longAtomics = false;     // it has atomic operations on 64-bit integers
  bool roundsDivision = false;  // its float division and square root are correctly rounded
};

// An environment variable for tests: "cpu" or "gpu" forces Traits::cpuTraversal on any device.
inline constexpr const char* kTraversalVariable = "GPUT_TRAVERSAL";

// The properties of the open device that the planner and the operations adapt to.
struct Traits {
  // True if kernels use their CPU version, where a work item loops over many wide vectors. In the
  // GPU version it takes one short vector.
  bool cpuTraversal = false;

  // True if kernels work on host memory in place, so that nothing is transferred.
  bool sharesHostMemory = false;

  int64_t memoryBytes = 0;
  int64_t largestBuffer = 0;  // in bytes
  // Switches for tests, which change no result. docs/testing.md describes them.
  std::optional<bool> specializes;  // GPUT_SPECIALIZE: overrules Device::shouldSpecialize
  bool raysSkip = true;             // GPUT_MIP_SKIP: false makes rays take every sample
};

}  // namespace gput::gpu
