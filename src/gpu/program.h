#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "array/sample_type.h"
#include "gpu/traits.h"

namespace gput::gpu {

// The recipe for an OpenCL C program: files of kernels/, in order, and the macros defined for them.
class Program {
 public:
  Program(std::initializer_list<std::string_view> files) : files_(files) {}

  Program& define(std::string_view name, std::string_view value);
  Program& define(std::string_view name, int64_t value);

  // Defines NAME as a sample type, along with NAME_TYPE, NAME_BITS, NAME_FLOATING, NAME_SIGNED and,
  // for integers, NAME_HIGHEST.
  Program& type(std::string_view name, SampleType type);

  // Sets LANES, the vector width, for a GPU. A CPU always uses kCpuLanes.
  Program& gpuLanes(int lanes);

  // Says whether it needs 64-bit atomics, which are optional in OpenCL 1.2.
  Program& withLongAtomics(bool hasThem);

  [[nodiscard]] int lanes(bool cpuTraversal) const { return cpuTraversal ? kCpuLanes : gpuLanes_; }
  [[nodiscard]] bool needsDouble() const { return needsDouble_; }

  // Names a feature that the program needs and the device lacks, or returns "" if it can run.
  [[nodiscard]] std::string_view missingFeatureOn(const DeviceInfo& device) const;

  // The name for messages: the folder of its last file, such as "convolve".
  [[nodiscard]] std::string_view name() const {
    return files_.back().substr(0, files_.back().find('/'));
  }

  // Returns text that identifies the program, and is cheaper to make than its source.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] size_t hash() const { return std::hash<std::string>()(identity()); }
  [[nodiscard]] std::string source(bool cpuTraversal) const;

  // True if it is precompiled: ops::programSet lists it for the build and for `gput warm`.
  bool isInSet = true;

  static constexpr int kCpuLanes = 16;

  // The number of vectors that one work item handles in FOR_EACH_VECTOR on a CPU.
  static constexpr int kCpuRun = 1024;

 private:
  std::vector<std::string_view> files_;
  std::string defines_;
  int gpuLanes_ = 4;
  bool needsDouble_ = false;
  bool needsLongAtomics_ = false;
};

// Returns the source of kernels/NAME.cl, which the build embeds in the binary.
std::string_view embeddedKernel(std::string_view name);

}  // namespace gput::gpu
